-- Version 2 of library.db, the first that was released. It never changes: a later version is a further script.
CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;

-- What was named to `add`, and how.
CREATE TABLE roots (path TEXT PRIMARY KEY, panorama INTEGER NOT NULL, faces INTEGER NOT NULL) WITHOUT ROWID;

-- A video or picture, whichever files hold it. One that is not finished has only a few scattered frames,
-- and the fingerprint -1.
CREATE TABLE resources (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  finished INTEGER NOT NULL,
  panorama INTEGER NOT NULL,
  duration REAL NOT NULL,
  fingerprint INTEGER NOT NULL
);
CREATE INDEX resources_by_fingerprint ON resources (fingerprint, duration);

-- `home` is the folder whose absence makes the file offline, and `mount` where its drive was mounted.
CREATE TABLE locations (
  id INTEGER PRIMARY KEY,
  resource INTEGER NOT NULL,
  path TEXT NOT NULL UNIQUE,
  home TEXT NOT NULL,
  mount TEXT NOT NULL,
  bytes INTEGER NOT NULL,
  modified_ns INTEGER NOT NULL,
  digest TEXT NOT NULL,
  sidecar_stamp INTEGER NOT NULL,
  dead INTEGER NOT NULL
);
CREATE INDEX locations_by_resource ON locations (resource);
CREATE INDEX locations_by_digest ON locations (digest);

-- View 0 is the whole picture; 1 to 6 are a panorama's cube faces.
CREATE TABLE views (id INTEGER PRIMARY KEY, resource INTEGER NOT NULL, number INTEGER NOT NULL, aspect REAL NOT NULL,
                    strip BLOB NOT NULL);
CREATE INDEX views_by_resource ON views (resource);

CREATE TABLE keyframes (id INTEGER PRIMARY KEY AUTOINCREMENT, view INTEGER NOT NULL, time_ms INTEGER NOT NULL,
                        vector BLOB NOT NULL, landmarks BLOB NOT NULL);
CREATE INDEX keyframes_by_view ON keyframes (view);

CREATE TABLE faces (id INTEGER PRIMARY KEY AUTOINCREMENT, resource INTEGER NOT NULL, start_ms INTEGER NOT NULL,
                    end_ms INTEGER NOT NULL, vector BLOB NOT NULL);
CREATE INDEX faces_by_resource ON faces (resource);

-- A field belongs to a resource or to a location; the other number is 0. The value is JSON.
CREATE TABLE fields (resource INTEGER, location INTEGER, name TEXT, type TEXT NOT NULL, version TEXT NOT NULL,
                     value TEXT NOT NULL, PRIMARY KEY (resource, location, name)) WITHOUT ROWID;
CREATE TABLE tags (tag TEXT, resource INTEGER, location INTEGER, name TEXT,
                   PRIMARY KEY (tag, resource, location, name)) WITHOUT ROWID;
CREATE INDEX tags_by_field ON tags (resource, location, name);

-- The similarity table. Each pair stands in it both ways. The cover, the times and the area are the source's.
CREATE TABLE edges (source INTEGER, target INTEGER, similarity REAL NOT NULL, cover REAL NOT NULL,
                    start_ms INTEGER NOT NULL, end_ms INTEGER NOT NULL, duplicate INTEGER NOT NULL, area REAL NOT NULL,
                    PRIMARY KEY (source, target)) WITHOUT ROWID;

-- By digest, so that a mark follows its files.
CREATE TABLE not_same (first TEXT, second TEXT, PRIMARY KEY (first, second)) WITHOUT ROWID;

-- Written before a file is moved aside.
CREATE TABLE moves (batch INTEGER, path TEXT, aside TEXT NOT NULL, PRIMARY KEY (batch, path)) WITHOUT ROWID;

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

CREATE TRIGGER field_deleted AFTER DELETE ON fields BEGIN
  DELETE FROM tags WHERE resource = old.resource AND location = old.location AND name = old.name;
END;
CREATE TRIGGER location_deleted AFTER DELETE ON locations BEGIN
  DELETE FROM fields WHERE resource = 0 AND location = old.id;
  DELETE FROM resources WHERE id = old.resource AND NOT EXISTS (SELECT 1 FROM locations WHERE resource = old.resource);
END;
CREATE TRIGGER location_reassigned AFTER UPDATE OF resource ON locations BEGIN
  DELETE FROM resources WHERE id = old.resource AND NOT EXISTS (SELECT 1 FROM locations WHERE resource = old.resource);
END;
CREATE TRIGGER view_deleted AFTER DELETE ON views BEGIN
  DELETE FROM keyframes WHERE view = old.id;
END;
CREATE TRIGGER resource_deleted AFTER DELETE ON resources BEGIN
  DELETE FROM views WHERE resource = old.id;
  DELETE FROM faces WHERE resource = old.id;
  DELETE FROM fields WHERE resource = old.id;
  DELETE FROM edges WHERE target = old.id AND source IN (SELECT target FROM edges WHERE source = old.id);
  DELETE FROM edges WHERE source = old.id;
END;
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
