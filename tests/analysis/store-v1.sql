-- A review store of version 1. Users hold files like this, so never edit it: add a dump of the new version.
PRAGMA application_id = 1835627378;
PRAGMA user_version = 1;
BEGIN;
CREATE TABLE events (
    seq INTEGER PRIMARY KEY, uid TEXT NOT NULL UNIQUE, time TEXT NOT NULL, author TEXT NOT NULL,
    task TEXT NOT NULL, kind TEXT NOT NULL, subject TEXT NOT NULL, answer TEXT NOT NULL, value TEXT NOT NULL
);
CREATE INDEX by_time ON events (task, time);
CREATE TRIGGER no_update BEFORE UPDATE ON events BEGIN SELECT RAISE(ABORT, 'append-only'); END;
CREATE TRIGGER no_delete BEFORE DELETE ON events BEGIN SELECT RAISE(ABORT, 'append-only'); END;
INSERT INTO events VALUES
(1, 'u1', '2024-01-01T10:01:00.000000+00:00', 'one', 'gap', 'tags', '1b00014-99e66aff9327c5a5afe2', 'B', '["syntax"]'),
(2, 'u2', '2024-01-01T10:02:00.000000+00:00', 'one', 'gap', 'tags', '1b00014-99e66aff9327c5a5afe2', 'B', '["syntax", "idiom+"]'),
(3, 'u3', '2024-01-01T10:03:00.000000+00:00', 'one', 'gap', 'note', '1b00014-99e66aff9327c5a5afe2', 'B', '"\u8a5e =1+1"'),
(4, 'u4', '2024-01-01T10:04:00.000000+00:00', 'two', 'gap', 'gold', '1b00014-99e66aff9327c5a5afe2', '', '"neither"'),
(5, 'u5', '2024-01-01T10:05:00.000000+00:00', 'three', 'gap', 'settled-tags', '1b00014-99e66aff9327c5a5afe2', 'B', '["topicality"]'),
(6, 'u6', '2024-01-01T10:06:00.000000+00:00', 'three', 'gap', 'settled-gold', '1b00014-99e66aff9327c5a5afe2', '', '"B"'),
(7, 'u7', '2024-01-01T10:07:00.000000+00:00', 'one', 'gap', 'tag', 'idiom+', '', '{"name": "set phrase", "help": "", "retired": false}'),
(8, 'u8', '2024-01-01T10:08:00.000000+00:00', 'one', 'gap', 'sample', 's1', '', '{"title": "errors", "system": "s", "seed": 1, "drawn_from": 1, "examples": ["1b00014-99e66aff9327c5a5afe2"]}'),
(9, 'u9', '2024-01-01T10:09:00.000000+00:00', 'one', 'gap', 'pin', 'p1', '', '{"title": "A finding", "note": "", "order": 1, "removed": false, "anchors": ["1b00014-99e66aff9327c5a5afe2"], "page": "errors", "query": {"gender": ["feminine"]}}'),
(10, 'u10', '2024-01-01T10:10:00.000000+00:00', 'one', 'gap', 'position', 's1', '', '"1b00014-99e66aff9327c5a5afe2"'),
(11, 'u11', '2024-01-01T10:11:00.000000+00:00', 'one', 'gap', 'tags', '120000b-8845250f839145e7ff6f', 'name: zed', '["syntax"]'),
(12, 'u12', '2024-01-01T10:12:00.000000+00:00', 'one', 'wsd', 'tags', '600002-6487d7ac7e0c78f52197', 'x1|x3', '["idiom"]'),
(13, 'u13', '2024-01-01T10:13:00.000000+00:00', 'one', 'rp', 'tags', '700001-262e1b47489cd86e0c26', 'location', '["misleading cue"]');
COMMIT;
