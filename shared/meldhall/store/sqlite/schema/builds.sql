CREATE TABLE IF NOT EXISTS builds (
    projection TEXT NOT NULL,
    build      INTEGER NOT NULL,
    version    INTEGER NOT NULL,
    folded     INTEGER NOT NULL,  -- how many leaves
    ready      INTEGER NOT NULL,  -- it has caught up once
    amendments INTEGER NOT NULL,  -- how many of those leaves it heeds, such as strikes
    PRIMARY KEY (projection, build)
) WITHOUT ROWID;
