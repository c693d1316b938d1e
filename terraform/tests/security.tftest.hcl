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
        max_connections = 200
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
    condition     = toset(keys(local.deployed)) == toset(["console", "document_signed", "easypost", "hardware_delivered", "hire_changed", "hire_created", "nudge", "portal", "task_done"])
    error_message = "The functions must be the core ones, and those of configured vendors."
  }
  assert {
    condition     = alltrue([for function in local.deployed : function.service_config[0].min_instance_count == 0])
    error_message = "A function does not scale to zero."
  }
  assert {
    condition     = alltrue([for function in local.deployed : startswith(function.service_config[0].service_account_email, "dayone-runtime@") && strcontains(function.build_config[0].service_account, "/dayone-builder@")])
    error_message = "Building and running share an account."
  }
  assert {
    condition     = alltrue([for function in local.deployed : length(function.service_config[0].secret_environment_variables) == 5 && length(setintersection(keys(function.service_config[0].environment_variables), local.foundation.secrets)) == 0])
    error_message = "A secret is not passed by reference."
  }
  assert {
    condition     = google_cloud_run_service_iam_member.invoker["nudge"].member == "serviceAccount:dayone-scheduler@acme.iam.gserviceaccount.com"
    error_message = "The nudge is open to others than the scheduler."
  }
  assert {
    condition     = alltrue([for token in google_cloud_scheduler_job.nudge[0].http_target[0].oidc_token : token.audience == local.environment.DAYONE_NUDGE_AUDIENCE && token.service_account_email == local.environment.DAYONE_NUDGE_CALLER])
    error_message = "The scheduler's token is not the one that the nudge expects."
  }
  assert {
    condition     = length(google_monitoring_alert_policy.log) == 3 && length(google_monitoring_alert_policy.nudge_stopped.notification_channels) == 1
    error_message = "An alert is missing."
  }
}

run "mail_through_microsoft_without_its_secret_is_refused" {
  command = plan
  variables {
    settings = { DAYONE_MAIL = "graph" }
  }
  expect_failures = [output.urls]
}

run "a_secret_among_the_plain_settings_is_refused" {
  command = plan
  variables {
    settings = { DAYONE_SCIM_TOKEN = "oops" }
  }
  expect_failures = [var.settings]
}
