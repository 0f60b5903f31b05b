-- A desk's database in format 1, which every later release must open. Never edit it.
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
INSERT INTO settings VALUES ('key', 'sample'), ('fetch', 'on'), ('url', 'http://127.0.0.1:8420');
INSERT INTO people VALUES
    (1, 'Owner A', 'owner', NULL, NULL, 1, 0),
    (2, 'Reviewer B', 'reviewer', 'b@example.org', NULL, 0, 0),
    (3, 'Left', 'editor', NULL, 'https://example.org c', 1, 1);
INSERT INTO invitations VALUES (2, 'a3013c082c75edc913598c3baac1afa18f7633fe8f014896ab2f1a72ff83d8ba', 1e11);
INSERT INTO sessions VALUES ('3f3af1ecebbd1410ab417ec0d27bbfcb5d340e177ae159b59fc8626c2dfd9175', 1, '', 1e11);
INSERT INTO assignments VALUES ('a/a.md', 2);
PRAGMA user_version = 1;
