CREATE TABLE IF NOT EXISTS derived (
    projection TEXT NOT NULL,
    build      INTEGER NOT NULL,
    key        TEXT NOT NULL,
    value      TEXT NOT NULL,
    PRIMARY KEY (projection, build, key)
) WITHOUT ROWID;
