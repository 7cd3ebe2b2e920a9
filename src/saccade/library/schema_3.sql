-- From version 2 to 3.

ALTER TABLE roots ADD COLUMN subjects INTEGER NOT NULL DEFAULT 0;

-- What a text-and-picture model makes of a picture, or of a stretch of a video.
CREATE TABLE subjects (id INTEGER PRIMARY KEY AUTOINCREMENT, resource INTEGER NOT NULL, start_ms INTEGER NOT NULL,
                       end_ms INTEGER NOT NULL, vector BLOB NOT NULL);
CREATE INDEX subjects_by_resource ON subjects (resource);

-- What copies of one picture or video may differ in: when a photo was taken, as EXIF writes it, and the fingerprint
-- of the main sound. Either may be empty. A file without a row gets one at the next `add`.
CREATE TABLE traits (location INTEGER PRIMARY KEY, taken TEXT NOT NULL, sound BLOB NOT NULL);

CREATE TRIGGER described_resource_deleted AFTER DELETE ON resources BEGIN
  DELETE FROM subjects WHERE resource = old.id;
END;

CREATE TRIGGER traited_location_deleted AFTER DELETE ON locations BEGIN
  DELETE FROM traits WHERE location = old.id;
END;

CREATE TRIGGER traited_location_changed AFTER UPDATE OF digest ON locations WHEN new.digest != old.digest BEGIN
  DELETE FROM traits WHERE location = old.id;
END;
