-- Seeks last for minutes, and are in no backup: a client whose seek is gone makes it again.
CREATE TABLE seeks (
    id        text COLLATE "C" PRIMARY KEY,
    kind      text COLLATE "C" NOT NULL,
    pool      text COLLATE "C" NOT NULL,
    owner     text COLLATE "C",  -- an account
    target    text COLLATE "C",  -- the account that is challenged
    made_at   bigint NOT NULL,
    seek      text NOT NULL,
    asked_at  bigint NOT NULL,
    status    text COLLATE "C" NOT NULL,
    placed_at text,  -- a table
    placement text,
    why       text
);
CREATE INDEX seeks_waiting ON seeks (kind, made_at) WHERE status = 'waiting';
CREATE INDEX seeks_by_pool ON seeks (pool) WHERE status = 'waiting';
CREATE INDEX seeks_by_owner ON seeks (owner) WHERE status = 'waiting';
CREATE INDEX seeks_by_target ON seeks (target) WHERE status = 'waiting';

-- Counts the times that seeks were matched, so that of two gateways which have read the same seeks only one seats them.
CREATE TABLE seek_rounds (round bigint NOT NULL);
INSERT INTO seek_rounds VALUES (0);
