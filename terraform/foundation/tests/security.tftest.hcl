mock_provider "google" {
  mock_resource "google_service_account" {
    defaults = {
      email  = "account@acme.iam.gserviceaccount.com"
      member = "serviceAccount:account@acme.iam.gserviceaccount.com"
      name   = "projects/acme/serviceAccounts/account@acme.iam.gserviceaccount.com"
    }
  }
}

variables {
  project = "acme"
  region  = "europe-west1"
  secrets = ["DAYONE_API_TOKEN", "DAYONE_SECRET_KEY", "DAYONE_SMTP_URL", "DAYONE_WEBHOOK_SECRET"]
}

run "the_database_is_protected_and_each_account_has_only_its_own_rights" {
  assert {
    condition     = google_sql_database_instance.this.deletion_protection && google_sql_database_instance.this.settings[0].deletion_protection_enabled
    error_message = "The database can be deleted."
  }
  assert {
    condition     = alltrue([for backup in google_sql_database_instance.this.settings[0].backup_configuration : backup.enabled && backup.point_in_time_recovery_enabled])
    error_message = "Backups or point-in-time recovery are off."
  }
  assert {
    condition     = google_sql_database_instance.this.settings[0].connector_enforcement == "REQUIRED" && length(google_sql_database_instance.this.settings[0].ip_configuration[0].authorized_networks) == 0
    error_message = "The database can be reached without the connector."
  }
  assert {
    condition     = contains([for flag in google_sql_database_instance.this.settings[0].database_flags : "${flag.name}=${flag.value}"], "cloudsql.iam_authentication=on") && alltrue([for user in google_sql_user.iam : user.type == "CLOUD_IAM_SERVICE_ACCOUNT"])
    error_message = "A database user does not log in through IAM."
  }
  assert {
    condition     = google_sql_user.iam["runtime"].database_roles == null
    error_message = "The functions' database user has a role that may run DDL."
  }
  assert {
    condition     = toset([for key, grant in google_project_iam_member.role : grant.role if startswith(key, "runtime ")]) == toset(["roles/aiplatform.user", "roles/cloudsql.client", "roles/cloudsql.instanceUser", "roles/telemetry.tracesWriter"])
    error_message = "The functions have other project roles than they need."
  }
  assert {
    condition     = !anytrue([for key, grant in google_project_iam_member.role : startswith(key, "scheduler ") || can(regex("^roles/(owner|editor|iam\\.|resourcemanager\\.|secretmanager\\.|cloudsql\\.admin)", grant.role))])
    error_message = "An account has a broad role on the project."
  }
  assert {
    condition     = length(distinct([for account in google_service_account.this : account.account_id])) == 4
    error_message = "Building, deploying, running and scheduling must have an account each."
  }
  assert {
    condition     = google_storage_bucket.source.public_access_prevention == "enforced" && google_storage_bucket.build_logs.public_access_prevention == "enforced"
    error_message = "A bucket can be made public."
  }
  assert {
    condition     = output.foundation.max_connections == 200 && contains([for flag in google_sql_database_instance.this.settings[0].database_flags : "${flag.name}=${flag.value}"], "max_connections=200")
    error_message = "The default database is not the one that the functions' tests assume."
  }
}

run "mail_through_microsoft_needs_no_smtp" {
  command = plan
  variables {
    secrets = ["DAYONE_API_TOKEN", "DAYONE_MICROSOFT_CLIENT_SECRET", "DAYONE_SECRET_KEY", "DAYONE_WEBHOOK_SECRET"]
  }
  assert {
    condition     = toset(keys(google_secret_manager_secret_iam_member.runtime)) == var.secrets
    error_message = "The functions cannot read a secret."
  }
}

run "no_way_to_send_mail_is_refused" {
  command = plan
  variables {
    secrets = ["DAYONE_API_TOKEN", "DAYONE_SECRET_KEY", "DAYONE_WEBHOOK_SECRET"]
  }
  expect_failures = [var.secrets]
}

run "a_missing_secret_is_refused" {
  command = plan
  variables {
    secrets = ["DAYONE_API_TOKEN", "DAYONE_SMTP_URL"]
  }
  expect_failures = [var.secrets]
}
