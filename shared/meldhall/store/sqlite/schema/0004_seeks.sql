-- Seeks last for minutes, and are in no backup: a client whose seek is gone makes it again.
CREATE TABLE seeks (
    id        TEXT PRIMARY KEY,
    kind      TEXT NOT NULL,
    pool      TEXT NOT NULL,
    owner     TEXT,  -- an account
    target    TEXT,  -- the account that is challenged
    made_at   INTEGER NOT NULL,
    seek      TEXT NOT NULL,
    asked_at  INTEGER NOT NULL,
    status    TEXT NOT NULL,
    placed_at TEXT,  -- a table
    placement TEXT,
    why       TEXT
);
CREATE INDEX seeks_waiting ON seeks (kind, made_at) WHERE status = 'waiting';
CREATE INDEX seeks_by_pool ON seeks (pool) WHERE status = 'waiting';
CREATE INDEX seeks_by_owner ON seeks (owner) WHERE status = 'waiting';
CREATE INDEX seeks_by_target ON seeks (target) WHERE status = 'waiting';

-- Counts the times that seeks were matched, so that of two gateways which have read the same seeks only one seats them.
CREATE TABLE seek_rounds (round INTEGER NOT NULL);
INSERT INTO seek_rounds VALUES (0);
