variable "project" {
  description = "The id of the Google Cloud project. Cloud Build supplies it."
  type        = string
}

variable "alert_email" {
  description = "Who is told of errors, blocked hires, template fallbacks and a nudge that has stopped."
  type        = string

  validation {
    condition     = can(regex("^[^@ ]+@[^@ ]+$", var.alert_email))
    error_message = "Set alert_email in deployment/terraform.tfvars."
  }
}

variable "model" {
  description = "A Gemini model on Vertex AI, or \"templates\" for none."
  type        = string
  default     = "gemini-3.5-flash"
}

variable "model_location" {
  description = "Where Vertex AI handles prompts. Name a region that serves the model to keep them there."
  type        = string
  default     = "global"
}

variable "settings" {
  description = "Further settings that are not secret, such as DAYONE_SCIM_URL. They override the ones made here."
  type        = map(string)
  default     = {}

  validation {
    condition     = !anytrue([for name in keys(var.settings) : can(regex("(SECRET|SECRET_KEY|TOKEN|API_KEY|PRIVATE_KEY|SMTP_URL|ALERTS_URL|DATABASE_URL|POOL_SIZE)$", name))])
    error_message = "Secrets belong in deployment/secrets.env, and the pool's size in var.capacity."
  }
}

variable "capacity" {
  description = "The limits of each function. A vendor's gets half of max_instances, rounded up. nudge_instances is how many nudges share what is due each minute."
  type = object({
    max_instances   = optional(number, 2)
    nudge_instances = optional(number, 1)
    concurrency     = optional(number, 16)
    pool_size       = optional(number, 2)
  })
  default = {}

  validation {
    condition     = var.capacity.nudge_instances >= 1
    error_message = "Without a nudge no timer fires: nudge_instances must be at least 1."
  }
}

variable "archives" {
  description = "The folder that deploy/package.py wrote."
  type        = string
  default     = "../build/functions"
}
