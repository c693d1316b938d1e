resource "google_sql_database_instance" "this" {
  name                = "dayone"
  database_version    = "POSTGRES_15"
  deletion_protection = true
  depends_on          = [google_project_service.api]

  settings {
    edition                     = "ENTERPRISE"
    tier                        = var.database.tier
    availability_type           = var.database.high_availability ? "REGIONAL" : "ZONAL"
    deletion_protection_enabled = true
    # With no authorised network, the public address answers only to a connector that IAM has admitted.
    connector_enforcement = "REQUIRED"

    ip_configuration {
      ipv4_enabled = true
      ssl_mode     = "ENCRYPTED_ONLY"
    }

    backup_configuration {
      enabled                        = true
      point_in_time_recovery_enabled = true
      transaction_log_retention_days = 7

      backup_retention_settings {
        retained_backups = 14
      }
    }

    database_flags {
      name  = "cloudsql.iam_authentication"
      value = "on"
    }

    database_flags {
      name  = "max_connections"
      value = var.database.max_connections
    }
  }
}

resource "google_sql_database" "this" {
  name            = "dayone"
  instance        = google_sql_database_instance.this.name
  deletion_policy = "ABANDON"
}

# The deployer owns the tables. The functions get rows only, from `dayone migrate --grant`.
resource "google_sql_user" "iam" {
  for_each       = toset(["deployer", "runtime"])
  instance       = google_sql_database_instance.this.name
  name           = trimsuffix(google_service_account.this[each.key].email, ".gserviceaccount.com")
  type           = "CLOUD_IAM_SERVICE_ACCOUNT"
  database_roles = each.key == "deployer" ? ["cloudsqlsuperuser"] : null

  # A new instance refuses IAM users for some seconds. Making the database uses some up, and bootstrap tries again.
  depends_on = [google_sql_database.this]
}
