"""The desk's SQLite file. docs/desk.md promises it to every later release."""

import secrets
import sqlite3
from contextlib import ExitStack
from pathlib import Path

from dac.errors import DacError, cause

HOME = ".dac-desk"
FILE = "desk.sqlite3"

# Step n leads from version n to the next. Add steps, and never change one that has been released.
MIGRATIONS = [
    """
    CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
    CREATE TABLE people (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        name TEXT NOT NULL,
        role TEXT NOT NULL,
        email TEXT UNIQUE,
        subject TEXT UNIQUE,
        joined INTEGER NOT NULL DEFAULT 0,
        revoked INTEGER NOT NULL DEFAULT 0
    );
    CREATE TABLE invitations (
        person INTEGER PRIMARY KEY REFERENCES people,
        token TEXT NOT NULL UNIQUE,
        expires REAL NOT NULL
    );
    CREATE TABLE sessions (
        token TEXT PRIMARY KEY,
        person INTEGER NOT NULL REFERENCES people,
        issuer TEXT NOT NULL,
        expires REAL NOT NULL
    );
    CREATE TABLE assignments (
        draft TEXT NOT NULL,
        person INTEGER NOT NULL REFERENCES people,
        PRIMARY KEY (draft, person)
    );
    """,
]


def connect(folder: Path) -> sqlite3.Connection:
    path = folder / HOME / FILE
    try:
        path.parent.mkdir(0o700, exist_ok=True)
        (path.parent / ".gitignore").write_text("*\n")  # It holds the key that signs cookies.
        database = sqlite3.connect(path)
        with ExitStack() as on_failure:
            on_failure.callback(database.close)
            _migrate(database, path)
            on_failure.pop_all()
    except (OSError, sqlite3.Error) as error:
        raise DacError(
            f"{path} cannot be used: {cause(error)}. Check its permissions and the disk's free "
            "space, or restore it from a backup."
        ) from error
    return database


def _migrate(database: sqlite3.Connection, path: Path) -> None:
    database.execute("PRAGMA foreign_keys = ON")
    [version] = database.execute("PRAGMA user_version").fetchone()
    if version > len(MIGRATIONS):
        raise DacError(f"A newer release of dac wrote {path}. Upgrade dac.")
    for reached, script in enumerate(MIGRATIONS[version:], version + 1):
        database.executescript(f"BEGIN; {script}; PRAGMA user_version = {reached}; COMMIT")
    with database:
        key = secrets.token_urlsafe(32)
        database.execute("INSERT OR IGNORE INTO settings VALUES ('key', ?)", [key])
