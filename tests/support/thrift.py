"""Spares the tests work that a deployment does once, and that they would do again for every rig."""

import os
import sqlite3
from functools import cache

import jinja2
import sqlalchemy as sa
import trustme
from werkzeug.routing import Rule

from dayone.durable.storage.database import Database


def begin(folder):
    _trust_no_public_authority(folder)
    _compile_templates_once()
    _compile_statements_once()
    _compile_routes_on_first_use()
    sa.event.listen(sa.Pool, "connect", _wait_for_no_disk)


def _trust_no_public_authority(folder):
    """Each new client loads every trusted certificate, and no test meets a server that has a public one."""
    trustme.CA().cert_pem.write_to_path(file := folder / "nobody.pem")
    os.environ.update(SSL_CERT_FILE=str(file), SSL_CERT_DIR=str(folder))


class _Templates(jinja2.BytecodeCache):
    """By each template's file and text."""

    def __init__(self):
        self._kept = {}

    def load_bytecode(self, bucket):
        bucket.code = self._kept.get((bucket.key, bucket.checksum))

    def dump_bytecode(self, bucket):
        self._kept[bucket.key, bucket.checksum] = bucket.code


def _compile_templates_once():
    templates, real = _Templates(), jinja2.Environment.__init__

    def init(environment, *arguments, **options):
        real(environment, *arguments, **options)
        environment.bytecode_cache = environment.bytecode_cache or templates

    def compile_(environment, source, *arguments, real=jinja2.Environment.compile, **options):
        """The portal's wording is compiled from its text, which the bytecode cache does not see."""
        if arguments or options:
            return real(environment, source, *arguments, **options)
        if source not in texts:
            texts[source] = real(environment, source)
        return texts[source]

    texts = {}
    jinja2.Environment.__init__, jinja2.Environment.compile = init, compile_


class _Statements:
    """SQLAlchemy's keys start with the engine's own dialect object. All of Dayone's of a kind are alike."""

    def __init__(self):
        self._kept = {}

    def get(self, key):
        return self._kept.get((key[0].name, *key[1:]))

    def __setitem__(self, key, compiled):
        self._kept[key[0].name, *key[1:]] = compiled


def _compile_statements_once():
    statements, real = _Statements(), Database.make_engine

    def make_engine(*arguments, **options):
        engine = real(*arguments, **options)
        engine.update_execution_options(compiled_cache=statements)
        return engine

    Database.make_engine = make_engine


def _compile_routes_on_first_use():
    """Werkzeug compiles two functions for `url_for` from each route, which is most of making the console."""
    real = Rule._compile_builder

    def compile_builder(rule, *options):
        builder = cache(lambda: real(rule, *options))
        return lambda *arguments, **values: builder()(*arguments, **values)

    Rule._compile_builder = compile_builder


def _wait_for_no_disk(connection, _):
    """As with the tests' Postgres, a commit survives the crash of a process, though not the machine's."""
    if isinstance(connection, sqlite3.Connection):
        connection.execute("PRAGMA synchronous = OFF")
