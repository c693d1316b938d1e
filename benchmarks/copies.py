"""Many hires in little time: copies of the rows of one real hire, under other ids."""

_KEPT = "due_at, urgent_at, stage, status, flagged_at, stage_since, edition"
_AS_IT_IS = {name: name for name in ("sort_key", "section", "search", "tags", "open_tasks", "viewer")}


def copy(postgres, database, hire_id, count, prefix, *, also=None, **columns):
    """`also` is more text that becomes the copy's id. `columns` have SQL in `n`, the copy's number."""
    columns, new_id = _AS_IT_IS | columns, f"'{prefix}' || n"
    state = f"replace(replace(state::text, '\"{hire_id}\"', '\"' || {new_id} || '\"'), '{also or '@none@'}', {new_id})"
    numbers = f"generate_series(1, {count}) n WHERE id = '{hire_id}'"
    indexes = postgres.sql(
        "SELECT indexname, indexdef FROM pg_indexes WHERE indexname LIKE 'cases\\_%' AND indexname <> 'cases_pkey'",
        database,
    )
    postgres.sql(
        f"""
        SET session_replication_role = replica; SET maintenance_work_mem = '512MB';
        DROP INDEX {", ".join(name for name, _ in indexes)};
        INSERT INTO cases (id, received, consumed, {_KEPT}, {", ".join(columns)})
          SELECT {new_id}, 0, 0, {_KEPT}, {", ".join(columns.values())} FROM cases, {numbers};
        INSERT INTO sessions SELECT app_name, {new_id}, {new_id}, {state}::json, create_time, update_time
          FROM sessions, {numbers};
        INSERT INTO events SELECT id, app_name, {new_id}, {new_id}, 'e', update_time, '{{}}' FROM sessions, {numbers};
        INSERT INTO signals SELECT {new_id}, 0, id, 'hire_created', '{{}}', 'bench', now() FROM cases, {numbers};
        {"; ".join(definition for _, definition in indexes)};
        """,
        database,
    )
