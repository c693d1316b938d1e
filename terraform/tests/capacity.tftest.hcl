# Every vendor is on, and the database is the foundation's default.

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
        secrets         = ["DAYONE_API_TOKEN", "DAYONE_BAMBOOHR_API_KEY", "DAYONE_BAMBOOHR_WEBHOOK_SECRET", "DAYONE_DOCUSIGN_WEBHOOK_SECRET", "DAYONE_DROPBOX_SIGN_API_KEY", "DAYONE_EASYPOST_WEBHOOK_SECRET", "DAYONE_GREENHOUSE_WEBHOOK_SECRET", "DAYONE_MICROSOFT_CLIENT_SECRET", "DAYONE_OKTA_PRIVATE_KEY", "DAYONE_SECRET_KEY", "DAYONE_WEBHOOK_SECRET", "DAYONE_WEBHOOK_TOKEN"]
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
  settings    = { DAYONE_MAIL = "graph", DAYONE_DIRECTORY = "okta", DAYONE_OKTA_URL = "https://acme.okta.com" }
}

run "every_function_at_once_takes_at_most_half_of_the_connections" {
  command = plan
  assert {
    condition     = length(local.deployed) == length(local.folders) && length(local.unused) == 0
    error_message = "A vendor's secret is missing from this test."
  }
  assert {
    condition     = local.connections == 10 + 2 * sum([for function in local.deployed : function.service_config[0].max_instance_count * function.service_config[0].environment_variables.DAYONE_POOL_SIZE])
    error_message = "The budget is not what the functions can use."
  }
  assert {
    condition     = local.connections <= local.foundation.max_connections / 2
    error_message = "There is no room to grow, and a database that was given 100 connections is too small."
  }
  assert {
    condition     = alltrue([for function in local.deployed : function.service_config[0].environment_variables.DAYONE_MAIL == "graph"])
    error_message = "A setting does not reach a function."
  }
}

run "twice_the_instances_and_eight_nudges_fit" {
  command = plan
  variables {
    capacity = { max_instances = 4, nudge_instances = 8 }
  }
  assert {
    condition     = local.deployed["nudge"].service_config[0].max_instance_count == 8 && local.deployed["portal"].service_config[0].max_instance_count == 4
    error_message = "The capacity is not applied."
  }
  assert {
    condition     = length(toset(google_cloud_scheduler_job.nudge[*].name)) == 8 && local.deployed["nudge"].service_config[0].max_instance_request_concurrency == 1
    error_message = "The nudges would not run on eight instances."
  }
}

run "more_connections_than_the_database_has_are_refused" {
  command = plan
  variables {
    capacity = { max_instances = 10 }
  }
  expect_failures = [output.urls]
}

run "mail_by_smtp_without_its_secret_is_refused" {
  command = plan
  variables {
    settings = {}
  }
  expect_failures = [output.urls]
}
