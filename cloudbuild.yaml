# deploy/bootstrap has made the database, the accounts and the secrets, so the first build is like any other.
# Migrating comes before deploying. In between, a new instance of the old release answers 503 and senders retry.
steps:
  - id: install
    name: python:3.13-bookworm
    script: |
      #!/usr/bin/env bash
      set -euo pipefail
      python -m venv .tools/uv
      .tools/uv/bin/pip install --quiet uv
      # Test with the versions that the functions will install.
      .tools/uv/bin/uv venv
      .tools/uv/bin/uv pip install --group dev --editable . --requirements functions/requirements.txt

  - id: check
    name: python:3.13-bookworm
    waitFor: [install]
    script: |
      #!/usr/bin/env bash
      set -euo pipefail
      .venv/bin/ruff check .
      .venv/bin/mypy
      .venv/bin/lint-imports

  - id: test
    name: python:3.13-bookworm
    waitFor: [install]
    script: |
      #!/usr/bin/env bash
      set -euo pipefail
      apt-get update -qq
      apt-get install -y -qq postgresql chromium > /dev/null
      .venv/bin/pytest --no-skips

  - id: package
    name: python:3.13-bookworm
    waitFor: [check, test]
    entrypoint: .venv/bin/python
    args: [deploy/package.py]

  # Planning first stops a build with bad variables before it has touched the database.
  - id: plan
    name: hashicorp/terraform:1.15.5
    waitFor: [package]
    dir: terraform
    env: ["TF_VAR_project=$PROJECT_ID"]
    script: |
      #!/bin/sh
      set -eu
      terraform init -input=false -backend-config="bucket=$TF_VAR_project-dayone-state"
      terraform plan -input=false -var-file=../deployment/terraform.tfvars -out=../build/plan

  - id: migrate
    name: python:3.13-bookworm
    waitFor: [plan]
    env:
      - DAYONE_CLOUD_SQL_INSTANCE=$PROJECT_ID:$_REGION:dayone
      - DAYONE_CLOUD_SQL_USER=dayone-deployer@$PROJECT_ID.iam
    entrypoint: .venv/bin/dayone
    args: [migrate, "--grant=dayone-runtime@$PROJECT_ID.iam"]

  - id: deploy
    name: hashicorp/terraform:1.15.5
    waitFor: [migrate]
    dir: terraform
    script: |
      #!/bin/sh
      set -eu
      terraform apply -input=false ../build/plan
      terraform output -json urls > ../build/urls.json

  - id: smoke
    name: python:3.13-bookworm
    waitFor: [deploy]
    secretEnv: [DAYONE_API_TOKEN]
    entrypoint: .venv/bin/python
    args:
      - deploy/smoke.py
      - build/urls.json
      - --job=https://cloudscheduler.googleapis.com/v1/projects/$PROJECT_ID/locations/$_REGION/jobs/dayone-nudge

substitutions:
  _REGION: europe-west1

availableSecrets:
  secretManager:
    - env: DAYONE_API_TOKEN
      versionName: projects/$PROJECT_ID/secrets/DAYONE_API_TOKEN/versions/latest

serviceAccount: projects/$PROJECT_ID/serviceAccounts/dayone-deployer@$PROJECT_ID.iam.gserviceaccount.com
# `gcloud builds submit` streams a log from a bucket, and not from Cloud Logging.
logsBucket: gs://$PROJECT_ID-dayone-logs/builds
options:
  logging: GCS_ONLY
timeout: 3600s
