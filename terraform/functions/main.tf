# A group of functions that Google may build at the same time.

terraform {
  required_version = ">= 1.11, < 2"

  required_providers {
    google = {
      source  = "hashicorp/google"
      version = ">= 7.33, < 8"
    }
  }
}

variable "functions" {
  description = "What differs between the functions, by entry point."
  type        = map(object({ service = string, archive = string, instances = number, concurrency = number }))
}

variable "common" {
  description = "What they share."
  type = object({
    project     = string
    foundation  = any
    environment = map(string)
  })
}

resource "google_cloudfunctions2_function" "this" {
  for_each = var.functions
  name     = each.value.service
  location = var.common.foundation.region

  build_config {
    runtime         = "python313"
    entry_point     = each.key
    service_account = "projects/${var.common.project}/serviceAccounts/${var.common.foundation.accounts["builder"]}"

    source {
      storage_source {
        bucket = var.common.foundation.source_bucket
        object = each.value.archive
      }
    }
  }

  service_config {
    service_account_email            = var.common.foundation.accounts["runtime"]
    min_instance_count               = 0
    max_instance_count               = each.value.instances
    max_instance_request_concurrency = each.value.concurrency
    available_cpu                    = "1"
    available_memory                 = "512Mi"
    timeout_seconds                  = 120
    environment_variables            = var.common.environment

    dynamic "secret_environment_variables" {
      for_each = toset(var.common.foundation.secrets)
      content {
        key        = secret_environment_variables.key
        project_id = var.common.foundation.project_number
        secret     = secret_environment_variables.key
        version    = "latest"
      }
    }
  }
}

output "functions" {
  description = "The functions, by entry point."
  value       = google_cloudfunctions2_function.this
}
