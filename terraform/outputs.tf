output "urls" {
  description = "Each function's address."
  value       = local.urls

  precondition {
    condition     = local.connections <= local.foundation.max_connections
    error_message = "These functions can need ${local.connections} connections, and the database has ${local.foundation.max_connections}. Lower var.capacity, or raise database in deployment/foundation.tfvars and run deploy/bootstrap."
  }

  precondition {
    condition     = lookup(var.settings, "DAYONE_MAIL", "smtp") == "graph" ? contains(local.foundation.secrets, "DAYONE_MICROSOFT_CLIENT_SECRET") : contains(local.foundation.secrets, "DAYONE_SMTP_URL")
    error_message = "Mail needs DAYONE_SMTP_URL in secrets.env, or DAYONE_MAIL = \"graph\" in settings and DAYONE_MICROSOFT_CLIENT_SECRET in secrets.env. Run deploy/bootstrap after changing secrets.env."
  }
}
