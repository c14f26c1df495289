-- The engines that take challenges through each node. A row counts while it is new.
CREATE TABLE residents (
    node UUID NOT NULL,
    kind TEXT NOT NULL,
    players UUID[] NOT NULL,
    at BIGINT NOT NULL,
    PRIMARY KEY (node, kind)
);
