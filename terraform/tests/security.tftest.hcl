mock_provider "google" {}

override_data {
  target = data.terraform_remote_state.foundation
  values = {
    outputs = {
      foundation = {
        region          = "europe-west1"
        project_number  = "123"
        source_bucket   = "acme-dayone-source"
        instance        = "acme:europe-west1:dayone"
        database_user   = "dayone-runtime@acme.iam"
        max_connections = 100
        secrets         = ["DAYONE_API_TOKEN", "DAYONE_EASYPOST_WEBHOOK_SECRET", "DAYONE_SECRET_KEY", "DAYONE_SMTP_URL", "DAYONE_WEBHOOK_SECRET"]
        accounts = {
          builder   = "dayone-builder@acme.iam.gserviceaccount.com"
          runtime   = "dayone-runtime@acme.iam.gserviceaccount.com"
          scheduler = "dayone-scheduler@acme.iam.gserviceaccount.com"
        }
      }
    }
  }
}

variables {
  project     = "acme"
  alert_email = "ops@acme.example"
}

run "functions_scale_to_zero_and_only_the_scheduler_reaches_the_nudge" {
  assert {
    condition     = toset(keys(google_cloudfunctions2_function.this)) == toset(["console", "document_signed", "easypost", "hardware_delivered", "hire_changed", "hire_created", "nudge", "portal", "task_done"])
    error_message = "The functions must be the core ones, and those of configured vendors."
  }
  assert {
    condition     = alltrue([for function in google_cloudfunctions2_function.this : function.service_config[0].min_instance_count == 0])
    error_message = "A function does not scale to zero."
  }
  assert {
    condition     = alltrue([for function in google_cloudfunctions2_function.this : startswith(function.service_config[0].service_account_email, "dayone-runtime@") && strcontains(function.build_config[0].service_account, "/dayone-builder@")])
    error_message = "Building and running share an account."
  }
  assert {
    condition     = alltrue([for function in google_cloudfunctions2_function.this : length(function.service_config[0].secret_environment_variables) == 5 && length(setintersection(keys(function.service_config[0].environment_variables), local.foundation.secrets)) == 0])
    error_message = "A secret is not passed by reference."
  }
  assert {
    condition     = google_cloud_run_service_iam_member.invoker["nudge"].member == "serviceAccount:dayone-scheduler@acme.iam.gserviceaccount.com"
    error_message = "The nudge is open to others than the scheduler."
  }
  assert {
    condition     = alltrue([for token in google_cloud_scheduler_job.nudge.http_target[0].oidc_token : token.audience == local.environment.DAYONE_NUDGE_AUDIENCE && token.service_account_email == local.environment.DAYONE_NUDGE_CALLER])
    error_message = "The scheduler's token is not the one that the nudge expects."
  }
  assert {
    condition     = length(google_monitoring_alert_policy.log) == 3 && length(google_monitoring_alert_policy.nudge_stopped.notification_channels) == 1
    error_message = "An alert is missing."
  }
}

run "every_function_at_once_fits_the_default_database" {
  command = plan
  override_data {
    target = data.terraform_remote_state.foundation
    values = {
      outputs = {
        foundation = {
          region          = "europe-west1"
          project_number  = "123"
          source_bucket   = "acme-dayone-source"
          instance        = "acme:europe-west1:dayone"
          database_user   = "dayone-runtime@acme.iam"
          max_connections = 100
          secrets         = ["DAYONE_API_TOKEN", "DAYONE_DOCUSIGN_WEBHOOK_SECRET", "DAYONE_DROPBOX_SIGN_API_KEY", "DAYONE_EASYPOST_WEBHOOK_SECRET", "DAYONE_GREENHOUSE_WEBHOOK_SECRET", "DAYONE_SECRET_KEY", "DAYONE_SMTP_URL", "DAYONE_WEBHOOK_SECRET"]
          accounts = {
            builder   = "dayone-builder@acme.iam.gserviceaccount.com"
            runtime   = "dayone-runtime@acme.iam.gserviceaccount.com"
            scheduler = "dayone-scheduler@acme.iam.gserviceaccount.com"
          }
        }
      }
    }
  }
  assert {
    condition     = length(google_cloudfunctions2_function.this) == length(local.folders)
    error_message = "A vendor's secret is missing from this test."
  }
  assert {
    condition     = local.connections == 10 + 2 * sum([for function in google_cloudfunctions2_function.this : function.service_config[0].max_instance_count * function.service_config[0].environment_variables.DAYONE_POOL_SIZE])
    error_message = "The budget is not what the functions can use."
  }
}

run "more_connections_than_the_database_has_are_refused" {
  command = plan
  variables {
    capacity = { max_instances = 10 }
  }
  expect_failures = [google_cloudfunctions2_function.this]
}

run "a_secret_among_the_plain_settings_is_refused" {
  command = plan
  variables {
    settings = { DAYONE_SCIM_TOKEN = "oops" }
  }
  expect_failures = [var.settings]
}
