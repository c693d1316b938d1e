# What every build deploys. It stands on the state of foundation/.

data "terraform_remote_state" "foundation" {
  backend = "gcs"
  config = {
    bucket = "${var.project}-dayone-state"
    prefix = "foundation"
  }
}

locals {
  foundation = data.terraform_remote_state.foundation.outputs.foundation

  folders = [for file in fileset("${path.module}/../functions", "*/main.py") : dirname(file)]
  # A vendor's function is deployed once the secret that proves its events is set.
  vendors = {
    bamboohr     = "DAYONE_BAMBOOHR_WEBHOOK_SECRET"
    docusign     = "DAYONE_DOCUSIGN_WEBHOOK_SECRET"
    dropbox_sign = "DAYONE_DROPBOX_SIGN_API_KEY"
    easypost     = "DAYONE_EASYPOST_WEBHOOK_SECRET"
    greenhouse   = "DAYONE_GREENHOUSE_WEBHOOK_SECRET"
  }
  unused    = [for name, secret in local.vendors : name if !contains(local.foundation.secrets, secret)]
  functions = { for name in setsubtract(local.folders, local.unused) : name => "dayone-${replace(name, "_", "-")}" }

  # Cloud Run's addresses follow from the name, so functions can know one another's before they exist.
  urls = { for name, service in local.functions : name => "https://${service}-${local.foundation.project_number}.${local.foundation.region}.run.app" }

  environment = merge({
    DAYONE_CLOUD_SQL_INSTANCE   = local.foundation.instance
    DAYONE_CLOUD_SQL_USER       = local.foundation.database_user
    DAYONE_POOL_SIZE            = var.capacity.pool_size
    DAYONE_COMPANY              = "company/company.toml"
    DAYONE_MODEL                = var.model
    DAYONE_CONSOLE_URL          = local.urls["console"]
    DAYONE_PORTAL_URL           = local.urls["portal"]
    DAYONE_NUDGE_AUDIENCE       = local.urls["nudge"]
    DAYONE_NUDGE_CALLER         = local.foundation.accounts["scheduler"]
    GOOGLE_GENAI_USE_ENTERPRISE = "true" # Vertex AI
    GOOGLE_CLOUD_PROJECT        = var.project
    GOOGLE_CLOUD_LOCATION       = var.model_location
    THREADS                     = var.capacity.concurrency
  }, var.settings)

  # A vendor sends few events, so its function gets half the instances.
  instances = merge(
    { for name in keys(local.functions) : name => contains(keys(local.vendors), name) ? ceil(var.capacity.max_instances / 2) : var.capacity.max_instances },
    { nudge = var.capacity.nudge_instances },
  )

  # During a deploy the old and the new revision both run. Ten are left for Cloud SQL itself and for people.
  connections = 2 * sum(values(local.instances)) * var.capacity.pool_size + 10

  common = { project = var.project, foundation = local.foundation, environment = local.environment }
  each = { for name, service in local.functions : name => {
    service   = service
    archive   = google_storage_bucket_object.archive[name].name
    instances = local.instances[name]
    # A nudge fills its instance, so each of the scheduler's calls gets one of its own.
    concurrency = name == "nudge" ? 1 : var.capacity.concurrency
  } }
  deployed = merge(module.first.functions, module.others.functions)
}

resource "google_storage_bucket_object" "archive" {
  for_each = local.functions
  bucket   = local.foundation.source_bucket
  # A function is deployed again only when its object's name changes.
  name   = "${each.key}-${filesha256("${var.archives}/${each.key}.zip")}.zip"
  source = "${var.archives}/${each.key}.zip"

  lifecycle {
    create_before_destroy = true
  }
}

# A project's first function makes a source bucket and a repository that all share. Several at once race for them.
module "first" {
  source    = "./functions"
  functions = { hire_created = local.each["hire_created"] }
  common    = local.common
}

module "others" {
  source     = "./functions"
  functions  = { for name, function in local.each : name => function if name != "hire_created" }
  common     = local.common
  depends_on = [module.first]
}

# Every function checks its own callers. The nudge is closed to all but the scheduler as well.
resource "google_cloud_run_service_iam_member" "invoker" {
  for_each = local.deployed
  location = each.value.location
  service  = each.value.name
  role     = "roles/run.invoker"
  member   = each.key == "nudge" ? "serviceAccount:${local.foundation.accounts["scheduler"]}" : "allUsers"
}

resource "google_cloud_scheduler_job" "nudge" {
  count            = var.capacity.nudge_instances
  name             = count.index == 0 ? "dayone-nudge" : "dayone-nudge-${count.index + 1}"
  schedule         = "* * * * *"
  attempt_deadline = "120s"
  depends_on       = [google_cloud_run_service_iam_member.invoker]

  http_target {
    http_method = "POST"
    uri         = "${local.urls["nudge"]}/"

    oidc_token {
      service_account_email = local.foundation.accounts["scheduler"]
      audience              = local.urls["nudge"]
    }
  }
}
