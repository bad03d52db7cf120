CREATE TABLE IF NOT EXISTS builds (
    projection text COLLATE "C" NOT NULL,
    build      bigint NOT NULL,
    version    bigint NOT NULL,
    folded     bigint NOT NULL,  -- how many leaves
    ready      boolean NOT NULL,  -- it has caught up once
    amendments bigint NOT NULL,  -- how many of those leaves it heeds, such as strikes
    PRIMARY KEY (projection, build)
);
