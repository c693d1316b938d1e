variable "project" {
  description = "The id of the Google Cloud project."
  type        = string
}

variable "region" {
  description = "Where the functions and the database run, such as europe-west1."
  type        = string
}

variable "secrets" {
  description = "The names of the settings that are secrets. Their values never pass through Terraform."
  type        = set(string)

  validation {
    condition     = length(setsubtract(["DAYONE_API_TOKEN", "DAYONE_SECRET_KEY", "DAYONE_WEBHOOK_SECRET"], var.secrets)) == 0
    error_message = "DAYONE_API_TOKEN, DAYONE_SECRET_KEY and DAYONE_WEBHOOK_SECRET all need a value in secrets.env."
  }

  validation {
    condition     = contains(var.secrets, "DAYONE_SMTP_URL") || contains(var.secrets, "DAYONE_MICROSOFT_CLIENT_SECRET")
    error_message = "Mail needs DAYONE_SMTP_URL in secrets.env, or DAYONE_MICROSOFT_CLIENT_SECRET to go through Microsoft 365."
  }
}

variable "earlier_secrets" {
  description = "The secrets that exist already. They are kept, since a running function may still mount them."
  type        = set(string)
  default     = []
}

variable "database" {
  description = "The size of the Cloud SQL instance. Changing the tier or max_connections restarts it."
  type = object({
    tier              = optional(string, "db-custom-1-3840")
    max_connections   = optional(number, 200)
    high_availability = optional(bool, false)
  })
  default = {}
}
