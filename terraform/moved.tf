# Where earlier releases kept what has moved. Without these, an upgrade would destroy it and make it again.

moved {
  from = google_cloudfunctions2_function.this
  to   = module.others.google_cloudfunctions2_function.this
}

moved {
  from = module.others.google_cloudfunctions2_function.this["hire_created"]
  to   = module.first.google_cloudfunctions2_function.this["hire_created"]
}

moved {
  from = google_cloud_scheduler_job.nudge
  to   = google_cloud_scheduler_job.nudge[0]
}
