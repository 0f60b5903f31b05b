"""Who is on the desk, how they get in, and which drafts they were given."""

import hashlib
import secrets
import sqlite3
import time
import unicodedata
from collections import defaultdict
from typing import Any, Literal, NamedTuple, get_args

from dac.errors import DacError

Role = Literal["reviewer", "editor", "owner"]

DAY = 86_400
INVITATION_DAYS = 7
_SESSION_SECONDS = 30 * DAY  # From its last use.
_COMPANY_SECONDS = DAY // 2  # From signing in, so that leaving the company soon ends it.
_SPENT = (
    "This link has been used, has expired or was withdrawn. Ask the desk's owner for a new one."
)
_PERSON = "SELECT id, name, role, email, joined, revoked FROM people"


class Person(NamedTuple):
    id: int
    name: str
    role: Role
    email: str | None
    joined: bool
    revoked: bool

    def is_at_least(self, role: Role) -> bool:
        return get_args(Role).index(self.role) >= get_args(Role).index(role)


class Accounts:
    """Tokens are kept as hashes, so a backup lets nobody in."""

    def __init__(self, database: sqlite3.Connection, issuer: str = "") -> None:
        self._database = database
        self._issuer = issuer  # The company's sign-in, if there is one.

    def setting(self, name: str) -> str:
        rows = self._rows("SELECT value FROM settings WHERE name = ?", name)
        return str(rows[0][0]) if rows else ""

    def set(self, name: str, value: str) -> None:
        self._rows("REPLACE INTO settings VALUES (?, ?)", name, value)

    def people(self) -> list[Person]:
        return [Person(*row) for row in self._rows(f"{_PERSON} ORDER BY id")]

    def person(self, id: int) -> Person:
        for row in self._rows(f"{_PERSON} WHERE id = ?", id):
            return Person(*row)
        raise DacError("There is no such person.", "missing")

    def add(self, name: str, role: Role, email: str = "") -> Person:
        """A name is all that a decision records, so no two people share one, ever."""
        name, email = " ".join(unicodedata.normalize("NFC", name).split()), email.strip().lower()
        if not (name and name.isprintable() and len(name) <= 100):
            raise DacError("Give a name of 1 to 100 printable characters.")
        if email and not (email.isprintable() and email.count("@") == 1 and " " not in email):
            raise DacError(f"{email} is not an e-mail address.")
        for other in self.people():
            if other.name.casefold() == name.casefold() or other.email == email:
                message = f"{other.name} has that name or address. Send them a new link instead."
                raise DacError(message, "exists")
        query = "INSERT INTO people (name, role, email) VALUES (?, ?, ?) RETURNING id"
        return self.person(self._rows(query, name, role, email or None)[0][0])

    def set_role(self, person: Person, role: Role) -> None:
        self._rows("UPDATE people SET role = ? WHERE id = ?", role, person.id)

    def revoke(self, person: Person) -> None:
        with self._database as database:
            database.execute("UPDATE people SET revoked = 1 WHERE id = ?", [person.id])
            for table in "invitations", "sessions", "assignments":
                database.execute(f"DELETE FROM {table} WHERE person = ?", [person.id])

    def invite(self, person: Person) -> str:
        """It replaces their earlier link, and ends a revocation."""
        token, expires = secrets.token_urlsafe(24), time.time() + INVITATION_DAYS * DAY
        with self._database as database:
            database.execute("UPDATE people SET revoked = 0 WHERE id = ?", [person.id])
            row = person.id, _hash(token), expires
            database.execute("REPLACE INTO invitations VALUES (?, ?, ?)", row)
        return token

    def invitations(self) -> dict[int, float]:
        """When each person's link expires."""
        query = "SELECT person, expires FROM invitations WHERE expires > ?"
        return dict(self._rows(query, time.time()))

    def withdraw(self, person: Person) -> None:
        self._rows("DELETE FROM invitations WHERE person = ?", person.id)

    def invited(self, token: str) -> Person:
        query = "SELECT person FROM invitations WHERE token = ? AND expires > ?"
        for [id] in self._rows(query, _hash(token), time.time()):
            return self.person(id)
        raise DacError(_SPENT, "forbidden")

    def known_as(self, subject: str, verified_email: str) -> Person | None:
        """An address counts only until the person's first sign-in, as it may be given out again."""
        query = (
            f"{_PERSON} WHERE NOT revoked AND (subject = ?1 OR subject IS NULL AND email = ?2) "
            "ORDER BY subject IS NULL"
        )
        rows = self._rows(query, f"{self._issuer} {subject}", verified_email.lower())
        return Person(*rows[0]) if rows else None

    def sign_in(self, person: Person, subject: str = "") -> str:
        """Spends their link. `subject` is what the company's sign-in calls them."""
        token, now = secrets.token_urlsafe(24), time.time()
        row = _hash(token), person.id, self._issuer, now + self._lifetime
        try:
            with self._database as database:
                database.execute(
                    "UPDATE people SET joined = 1, subject = coalesce(?, subject) WHERE id = ?",
                    [f"{self._issuer} {subject}" if subject else None, person.id],
                )
                database.execute("DELETE FROM invitations WHERE person = ?", [person.id])
                database.execute("DELETE FROM sessions WHERE expires < ?", [now])
                database.execute("INSERT INTO sessions VALUES (?, ?, ?, ?)", row)
        except sqlite3.IntegrityError:
            message = "That company account belongs to another person on this desk."
            raise DacError(message, "forbidden") from None
        return token

    def signed_in(self, token: str) -> Person | None:
        now, token = time.time(), _hash(token)
        query = (
            "SELECT person, expires FROM sessions WHERE token = ? AND issuer = ? AND expires > ?"
        )
        for id, expires in self._rows(query, token, self._issuer, now):
            if not self._issuer and expires < now + _SESSION_SECONDS - DAY:
                query = "UPDATE sessions SET expires = ? WHERE token = ?"
                self._rows(query, now + _SESSION_SECONDS, token)
            return self.person(id)
        return None

    def sign_out(self, token: str) -> None:
        self._rows("DELETE FROM sessions WHERE token = ?", _hash(token))

    def assignments(self) -> dict[str, list[int]]:
        given = defaultdict(list)
        for draft, person in self._rows("SELECT draft, person FROM assignments ORDER BY person"):
            given[draft].append(person)
        return dict(given)

    def assign(self, draft: str, person: Person, given: bool) -> None:
        if not given:
            self._rows("DELETE FROM assignments WHERE draft = ? AND person = ?", draft, person.id)
        elif person.revoked:
            raise DacError(f"{person.name} is no longer on the desk.", "stale")
        else:
            self._rows("INSERT OR IGNORE INTO assignments VALUES (?, ?)", draft, person.id)

    def forget(self, draft: str) -> None:
        self._rows("DELETE FROM assignments WHERE draft = ?", draft)

    def may_see(self, person: Person, draft: str) -> bool:
        query = "SELECT 1 FROM assignments WHERE draft = ? AND person = ?"
        return person.is_at_least("editor") or bool(self._rows(query, draft, person.id))

    @property
    def _lifetime(self) -> int:
        return _COMPANY_SECONDS if self._issuer else _SESSION_SECONDS

    def _rows(self, query: str, *values: object) -> list[Any]:
        with self._database as database:
            return database.execute(query, values).fetchall()


def _hash(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()
