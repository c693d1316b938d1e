locals {
  accounts = {
    runtime = {
      purpose = "Runs the functions"
      roles   = ["aiplatform.user", "cloudsql.client", "cloudsql.instanceUser", "telemetry.tracesWriter"]
    }
    builder = {
      purpose = "Builds the functions' images"
      roles   = ["artifactregistry.writer", "logging.logWriter"]
    }
    deployer = {
      purpose = "Runs cloudbuild.yaml"
      roles = [
        "cloudfunctions.developer", "cloudscheduler.admin", "cloudsql.client", "cloudsql.instanceUser",
        "logging.configWriter", "logging.logWriter", "monitoring.alertPolicyEditor",
        "monitoring.notificationChannelEditor", "run.admin",
      ]
    }
    scheduler = {
      purpose = "Calls the nudge function"
      roles   = []
    }
  }
  grants = merge([for name, account in local.accounts : { for role in account.roles : "${name} ${role}" => { account = name, role = role } }]...)
}

resource "google_service_account" "this" {
  for_each     = local.accounts
  account_id   = "dayone-${each.key}"
  display_name = "Dayone: ${each.value.purpose}"
  depends_on   = [google_project_service.api]
}

resource "google_project_iam_member" "role" {
  for_each = local.grants
  project  = var.project
  role     = "roles/${each.value.role}"
  member   = google_service_account.this[each.value.account].member
}

resource "google_project_iam_member" "builder_reads_sources" {
  project = var.project
  role    = "roles/storage.objectViewer"
  member  = google_service_account.this["builder"].member

  condition {
    title      = "The buckets that Cloud Functions copies sources to"
    expression = join(" || ", [for prefix in ["gcf-v2-", "run-sources-"] : "resource.name.startsWith(\"projects/_/buckets/${prefix}\")"])
  }
}

resource "google_service_account_iam_member" "deployer_acts_as" {
  for_each           = toset(["builder", "runtime", "scheduler"])
  service_account_id = google_service_account.this[each.key].name
  role               = "roles/iam.serviceAccountUser"
  member             = google_service_account.this["deployer"].member
}

resource "google_storage_bucket_iam_member" "deployer" {
  for_each = { source = google_storage_bucket.source.name, state = "${var.project}-dayone-state" }
  bucket   = each.value
  role     = "roles/storage.objectAdmin"
  member   = google_service_account.this["deployer"].member
}

# Cloud Build asks for this role on the bucket of its logs, so that bucket holds nothing else.
resource "google_storage_bucket_iam_member" "deployer_logs" {
  bucket = google_storage_bucket.build_logs.name
  role   = "roles/storage.admin"
  member = google_service_account.this["deployer"].member
}

resource "google_secret_manager_secret_iam_member" "runtime" {
  for_each  = google_secret_manager_secret.setting
  secret_id = each.value.id
  role      = "roles/secretmanager.secretAccessor"
  member    = google_service_account.this["runtime"].member
}

resource "google_secret_manager_secret_iam_member" "smoke_test" {
  secret_id = "projects/${var.project}/secrets/DAYONE_API_TOKEN"
  role      = "roles/secretmanager.secretAccessor"
  member    = google_service_account.this["deployer"].member

  depends_on = [google_secret_manager_secret.setting]
}
