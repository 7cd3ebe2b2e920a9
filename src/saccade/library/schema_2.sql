-- Version 2 of library.db adds pipelines and what they make.

-- `state` is published, trial, earlier or undone. `source` is MessagePack, and `profile` JSON.
-- `signature` is that of its up-to-date features. A trial takes `share` of the resources after `since`.
CREATE TABLE pipelines (name TEXT, version INTEGER, state TEXT NOT NULL, date REAL NOT NULL, source BLOB NOT NULL,
                        profile TEXT NOT NULL, signature TEXT NOT NULL, share REAL NOT NULL, since INTEGER NOT NULL,
                        PRIMARY KEY (name, version));

-- What one step made of one file's content, in MessagePack. `step` is its signature.
CREATE TABLE results (resource INTEGER, digest TEXT, step TEXT, seconds REAL NOT NULL, value BLOB NOT NULL,
                      PRIMARY KEY (resource, digest, step));

-- `type` is a field's; or 'skipped' if it is not for the file's class; or 'failed', with the reason as the value.
-- A vector's value is its 32-bit floats, and the others are JSON. `found` is 0 for false, zero or empty.
CREATE TABLE features (location INTEGER, name TEXT, signature TEXT NOT NULL, type TEXT NOT NULL, found INTEGER NOT NULL,
                       value BLOB NOT NULL, PRIMARY KEY (location, name));
CREATE INDEX features_by_name ON features (name, signature, type, found, location);

CREATE TABLE mentions (id INTEGER PRIMARY KEY, location INTEGER NOT NULL, feature TEXT NOT NULL, text TEXT NOT NULL,
                       score REAL NOT NULL, start_ms INTEGER NOT NULL, end_ms INTEGER NOT NULL);
CREATE INDEX mentions_by_location ON mentions (location, feature);
CREATE VIRTUAL TABLE mention_words USING fts5(words, tokenize = 'ascii', detail = none);

CREATE TRIGGER mention_deleted AFTER DELETE ON mentions BEGIN
  DELETE FROM mention_words WHERE rowid = old.id;
END;
CREATE TRIGGER feature_deleted AFTER DELETE ON features BEGIN
  DELETE FROM mentions WHERE location = old.location AND feature = old.name;
  DELETE FROM tags WHERE resource = 0 AND location = old.location AND name = 'feature.' || old.name;
END;
CREATE TRIGGER featured_location_deleted AFTER DELETE ON locations BEGIN
  DELETE FROM features WHERE location = old.id;
  DELETE FROM results WHERE resource = old.resource AND digest = old.digest
    AND NOT EXISTS (SELECT 1 FROM locations WHERE digest = old.digest AND resource = old.resource);
END;
CREATE TRIGGER featured_location_changed AFTER UPDATE OF resource, digest ON locations
WHEN new.resource != old.resource OR new.digest != old.digest BEGIN
  DELETE FROM features WHERE location = old.id;
  DELETE FROM results WHERE resource = old.resource AND digest = old.digest
    AND NOT EXISTS (SELECT 1 FROM locations WHERE digest = old.digest AND resource = old.resource);
END;
