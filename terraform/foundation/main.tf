# What an owner of the project sets up, with deploy/bootstrap. A build can change none of it.

data "google_project" "this" {
  depends_on = [google_project_service.api]
}

resource "google_project_service" "api" {
  for_each = toset([
    "admin", "aiplatform", "artifactregistry", "cloudbuild", "cloudfunctions", "cloudresourcemanager", "cloudscheduler",
    "cloudtrace", "iam", "logging", "monitoring", "run", "secretmanager", "sqladmin", "storage", "telemetry",
  ])
  service            = "${each.key}.googleapis.com"
  disable_on_destroy = false
}

resource "google_storage_bucket" "source" {
  name                        = "${var.project}-dayone-source"
  location                    = var.region
  uniform_bucket_level_access = true
  public_access_prevention    = "enforced"
  depends_on                  = [google_project_service.api]
}

# `gcloud builds submit` shows a build's log only if it is in a bucket.
resource "google_storage_bucket" "build_logs" {
  name                        = "${var.project}-dayone-logs"
  location                    = var.region
  uniform_bucket_level_access = true
  public_access_prevention    = "enforced"
  depends_on                  = [google_project_service.api]

  lifecycle_rule {
    condition {
      age = 30
    }
    action {
      type = "Delete"
    }
  }
}

resource "google_secret_manager_secret" "setting" {
  for_each   = setunion(var.secrets, var.earlier_secrets)
  secret_id  = each.key
  depends_on = [google_project_service.api]

  replication {
    user_managed {
      replicas {
        location = var.region
      }
    }
  }
}

# Cloud Run logs each request's URL. The console's hold hire ids, and the portal's may hold a link of 0.1.0.
resource "google_logging_project_exclusion" "private_urls" {
  name       = "dayone-private-urls"
  filter     = "log_id(\"run.googleapis.com/requests\") AND resource.labels.service_name=(\"dayone-portal\" OR \"dayone-console\")"
  depends_on = [google_project_service.api]
}
