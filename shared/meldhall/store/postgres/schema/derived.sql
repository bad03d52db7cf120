CREATE TABLE IF NOT EXISTS derived (
    projection text COLLATE "C" NOT NULL,
    build      bigint NOT NULL,
    key        text COLLATE "C" NOT NULL,
    value      text NOT NULL,
    PRIMARY KEY (projection, build, key)
);
