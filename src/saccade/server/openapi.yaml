openapi: 3.1.0
info:
  title: Saccade
  version: "1"
  description: >-
    Times are Unix seconds, and coordinates run from 0 to 1. Later releases may add keys.
    Where the server has a token, every route but the page, /healthz and /api/session needs it.
security: [{}, {bearer: []}, {cookie: []}]
paths:
  /healthz:
    get:
      summary: Whether the server runs and can store its results
      responses:
        "200": {description: '{"ok": true}'}
        "503": {description: Results cannot be stored}
  /metrics:
    get:
      summary: Prometheus metrics
      responses:
        "200": {description: The text format, content: {text/plain: {}}}
  /api/openapi.yaml:
    get:
      summary: This description
      responses:
        "200": {description: OpenAPI 3.1, content: {application/yaml: {}}}
  /api/session:
    post:
      summary: Trade the token for a cookie, which pictures and event streams in a browser need
      requestBody:
        required: true
        content:
          application/json: {schema: {type: object, required: [token], properties: {token: {type: string}}}}
      responses:
        "200": {description: The cookie is set}
        default: {$ref: "#/components/responses/Error"}
  /api/status:
    get:
      summary: The server and every camera, now
      responses:
        "200": {description: The status, content: {application/json: {schema: {$ref: "#/components/schemas/Status"}}}}
        default: {$ref: "#/components/responses/Error"}
  /api/stream:
    get:
      summary: Server-sent events
      description: >-
        "status" carries a Status every second. "event" carries each Event once it is stored, under its id.
        A client that reconnects with Last-Event-ID gets what it missed. At most 16 clients.
      responses:
        "200": {description: An endless stream, content: {text/event-stream: {}}}
        default: {$ref: "#/components/responses/Error"}
  /api/cameras:
    post:
      summary: Add a camera, and save it in the settings file
      requestBody:
        required: true
        content:
          application/json:
            schema:
              allOf:
                - {$ref: "#/components/schemas/CameraChange"}
                - {required: [name, source], properties: {name: {$ref: "#/components/schemas/Name"}}}
      responses:
        "201": {$ref: "#/components/responses/Camera"}
        default: {$ref: "#/components/responses/Error"}
  /api/cameras/{name}:
    parameters: [{$ref: "#/components/parameters/Name"}]
    get:
      summary: One camera, now
      responses:
        "200": {$ref: "#/components/responses/Camera"}
        default: {$ref: "#/components/responses/Error"}
    patch:
      summary: Replace the given settings, and save them. Null removes one. A line or zone with a new name in an old place keeps its history.
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/CameraChange"}}}
      responses:
        "200": {$ref: "#/components/responses/Camera"}
        default: {$ref: "#/components/responses/Error"}
    delete:
      summary: Remove a camera. Its history stays.
      responses:
        "200": {description: Removed}
        default: {$ref: "#/components/responses/Error"}
  /api/cameras/{name}/picture.jpg:
    parameters: [{$ref: "#/components/parameters/Name"}]
    get:
      summary: The latest picture, with tracked objects and poses drawn in, but not lines or zones
      parameters:
        - {name: width, in: query, schema: {type: integer, minimum: 64, maximum: 1920, default: 640}}
      responses:
        "200": {description: A picture, content: {image/jpeg: {}}}
        "503": {description: The camera has sent none yet}
        default: {$ref: "#/components/responses/Error"}
  /api/cameras/{name}/anchor:
    parameters: [{$ref: "#/components/parameters/Name"}]
    post:
      summary: Say that a moved camera's lines and zones are right for its view as it is now
      responses:
        "200": {description: Its counts are no longer marked}
        default: {$ref: "#/components/responses/Error"}
  /api/discover:
    post:
      summary: Find ONVIF cameras or, given a service, that camera's streams
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              properties:
                host: {type: string, description: "Ask only this address, and not the local networks"}
                service: {type: string, description: Of a camera that was found}
                user: {type: string}
                password: {type: string}
      responses:
        "200": {description: '{"cameras": [{"service", "host", "name", "model"}]} or {"streams": [{"url", "width", "height"}]}'}
        "502": {description: "The camera cannot be reached, or refuses"}
        default: {$ref: "#/components/responses/Error"}
  /api/counts:
    get:
      summary: One camera's counts, work and latency over time
      description: Bins are aligned to the server's local clock. At most 10,000.
      parameters: &bins
        - {name: camera, in: query, required: true, schema: {type: string}}
        - {$ref: "#/components/parameters/From"}
        - {$ref: "#/components/parameters/To"}
        - {name: interval, in: query, description: "Whole minutes, as 900, 15m, 1h or 1d", schema: {type: string, default: 15m}}
      responses:
        "200":
          description: Every bin, oldest first, and the gaps
          content:
            application/json:
              schema:
                type: object
                properties:
                  bins: {type: array, items: {$ref: "#/components/schemas/Bin"}}
                  gaps:
                    type: array
                    description: When the camera was not watched, since it first was
                    items:
                      type: object
                      properties: {start: {type: number}, end: {type: number}, reason: {type: string}}
        default: {$ref: "#/components/responses/Error"}
  /api/counts.csv:
    get:
      summary: The same counts for a spreadsheet. "watched_seconds" is for the row's place and class. Where there is no data, the count is empty.
      parameters: *bins
      responses:
        "200": {description: CSV, content: {text/csv: {}}}
        default: {$ref: "#/components/responses/Error"}
  /api/recent:
    get:
      summary: One camera's last five minutes, second by second. A second without frames is left out.
      parameters:
        - {name: camera, in: query, required: true, schema: {type: string}}
      responses:
        "200":
          description: Oldest first
          content:
            application/json:
              schema:
                type: object
                properties:
                  seconds:
                    type: array
                    items:
                      allOf:
                        - {$ref: "#/components/schemas/Effort"}
                        - properties:
                            time: {type: number}
                            counted: {type: integer, description: "Crossings of all lines. Without lines, entries of all zones. Without either, moving objects."}
                            places:
                              type: array
                              description: Each place that it had in that second
                              items:
                                allOf: [{$ref: "#/components/schemas/Place"}]
                                properties: {count: {type: integer}}
        default: {$ref: "#/components/responses/Error"}
  /api/events:
    get:
      summary: Stored events, the last stored first
      parameters:
        - &camera {name: camera, in: query, schema: {type: string}}
        - &kind {name: event, in: query, description: "One kind, or \"alerts\" for all alerts", schema: {type: string}}
        - &place {name: place, in: query, description: A line or zone, schema: {type: string}}
        - &direction {name: direction, in: query, schema: {enum: [forward, backward]}}
        - &class {name: class, in: query, schema: {type: string}}
        - {$ref: "#/components/parameters/From"}
        - {$ref: "#/components/parameters/To"}
        - {name: before, in: query, description: Only lower ids; for paging, schema: {type: integer}}
        - {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 1000, default: 100}}
      responses:
        "200":
          description: The events
          content:
            application/json:
              schema: {type: object, properties: {events: {type: array, items: {$ref: "#/components/schemas/Event"}}}}
        default: {$ref: "#/components/responses/Error"}
  /api/events.csv:
    get:
      summary: All such events, the first stored first
      parameters: [*camera, *kind, *place, *direction, *class, {$ref: "#/components/parameters/From"}, {$ref: "#/components/parameters/To"}]
      responses:
        "200": {description: CSV, content: {text/csv: {}}}
        default: {$ref: "#/components/responses/Error"}
  /api/events/{id}/snapshot.jpg:
    get:
      summary: The object behind an event (256x192), or the whole frame for an alert
      parameters: [{name: id, in: path, required: true, schema: {type: integer}}]
      responses:
        "200": {description: A picture, content: {image/jpeg: {}}}
        default: {$ref: "#/components/responses/Error"}
  /api/events/{id}/clip.mp4:
    get:
      summary: The camera's own video around an event. For a new event, the answer waits until that is complete.
      parameters: [{name: id, in: path, required: true, schema: {type: integer}}]
      responses: &video
        "200": {description: MP4 without sound, content: {video/mp4: {}}}
        "206": {description: The range of it that was asked for}
        default: {$ref: "#/components/responses/Error"}
  /api/speeds:
    get:
      summary: How many objects were measured at each whole km/h
      parameters: [*camera, *class, {$ref: "#/components/parameters/From"}, {$ref: "#/components/parameters/To"}]
      responses:
        "200": {description: '{"measured", "mean_kmh", "p85_kmh", "speeds": [{"kmh", "count"}]}'}
        default: {$ref: "#/components/responses/Error"}
  /api/recordings:
    get:
      summary: When a camera has video, and up to 600 marks of its events. At most 32 days.
      parameters: &span
        - {name: camera, in: query, required: true, schema: {type: string}}
        - {name: from, in: query, required: true, description: Unix seconds or a local time, schema: {type: string}}
        - {name: to, in: query, required: true, schema: {type: string}}
      responses:
        "200": {description: '{"spans": [{"start", "end"}], "marks": [{"time", "alert"}]}'}
        default: {$ref: "#/components/responses/Error"}
  /api/video.mp4:
    get:
      summary: Up to 10 minutes and 128 MB of a camera's video. It ends early where the camera's format changes.
      parameters: *span
      responses: *video
  /api/tracks.jsonl:
    get:
      summary: A line for each stored sighting of an object. A track's number is unique within its run.
      parameters: *span
      responses:
        "200": {description: '{"time", "run", "track", "class", "score", "box", "keypoints"}', content: {application/jsonl: {}}}
        default: {$ref: "#/components/responses/Error"}
  /api/study:
    parameters: *span
    get:
      summary: A span of a camera's tracks, counted as a study
      responses:
        "200": {description: '{"setup", "columns", "whole", "intervals", "peaks", "warnings"}, and more for the page'}
        default: {$ref: "#/components/responses/Error"}
    patch:
      summary: Change the study's setup, and count again. The camera's own lines and counts stay.
      requestBody:
        required: true
        content: {application/json: {schema: {type: object, examples: [{lines: ["road=0,0.7,1,0.7"], interval: 5m}]}}}
      responses:
        "200": {description: As for GET}
        default: {$ref: "#/components/responses/Error"}
  /api/study/{part}:
    get:
      summary: That study's files
      parameters:
        - {name: part, in: path, required: true, schema: {enum: [study.xlsx, study.pdf, utdf.csv, diagram.svg]}}
        - {name: camera, in: query, required: true, schema: {type: string}}
        - {$ref: "#/components/parameters/From"}
        - {$ref: "#/components/parameters/To"}
      responses:
        "200": {description: The file}
        default: {$ref: "#/components/responses/Error"}
  /api/library:
    get:
      summary: What the library holds, as `saccade library info --json` gives it
      description: Every route under /api/library gives 404 if none is served, and 503 if it cannot be opened.
      responses:
        "200":
          description: The summary
          content:
            application/json:
              schema:
                type: object
                properties:
                  folder: {type: string}
                  files: {type: integer}
                  videos: {type: integer}
                  pictures: {type: integer}
                  pending: {type: integer, description: Videos that have only been skimmed}
                  moved_aside: {type: integer}
                  tags: {type: object, description: The commonest, additionalProperties: {type: integer}}
                  largest_upload: {type: integer, description: In bytes}
        default: {$ref: "#/components/responses/Error"}
  /api/library/search:
    parameters:
      - {name: tag, in: query, description: A match must have them all, schema: {type: array, items: {type: string}}}
      - {name: text, in: query, description: A pipeline must have read or heard all its words, schema: {type: string}}
      - {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 200, default: 20}}
    get:
      summary: The files that have the tags and the text
      responses:
        "200": {$ref: "#/components/responses/Findings"}
        default: {$ref: "#/components/responses/Error"}
    post:
      summary: Search with a video or picture
      description: Closing the connection cancels the search.
      parameters:
        - {name: mode, in: query, schema: {enum: [copy, duplicate, similar, people, "360"], default: copy}}
      requestBody:
        description: The file itself, of 4 GB at most, with its Content-Length
        content: {application/octet-stream: {}}
      responses:
        "200": {$ref: "#/components/responses/Findings"}
        "409": {description: "The mode is people, and the library has no faces"}
        "411": {description: The size is not stated}
        "413": {description: The file is too large}
        "415": {description: "It is a form, a playlist, or no video or picture"}
        "422": {description: It cannot be decoded}
        "502": {description: None of its shards answered}
        "503": {description: Too many other searches}
        "507": {description: There is no room for it in the temporary folder}
        default: {$ref: "#/components/responses/Error"}
  /api/library/thumbnail.jpg:
    get:
      summary: A file's picture at a time. It is the library's small grey one if the file is away or has changed.
      parameters:
        - {name: id, in: query, required: true, schema: {type: integer}}
        - {name: time, in: query, description: Seconds into the video. A third of it by default., schema: {type: number}}
        - name: size
          in: query
          description: The most pixels on its longer side
          schema: {type: integer, minimum: 64, maximum: 1920, default: 480}
      responses:
        "200": {description: A picture, content: {image/jpeg: {}}}
        default: {$ref: "#/components/responses/Error"}
  /api/library/video:
    get:
      summary: One of the library's videos, as it is. Ranges are served.
      parameters:
        - {name: id, in: query, required: true, schema: {type: integer}}
      responses:
        "200": {description: The file, content: {video/mp4: {}}}
        default: {$ref: "#/components/responses/Error"}
  /api/library/preview.mp4:
    get:
      summary: Ten seconds of a video, small and without sound, in a coding that browsers play
      parameters:
        - {name: id, in: query, required: true, schema: {type: integer}}
        - {name: time, in: query, description: Seconds into the video, schema: {type: number, default: 0}}
      responses:
        "200": {description: A video, content: {video/mp4: {}}}
        default: {$ref: "#/components/responses/Error"}
  /api/library/duplicates:
    get:
      summary: Groups of duplicates, the most space to gain first
      description: No file is read, so they are not yet reviewed.
      parameters: &page
        - {name: offset, in: query, schema: {type: integer, minimum: 0, default: 0}}
        - {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 200, default: 20}}
      responses:
        "200":
          description: One page
          content:
            application/json:
              schema:
                type: object
                properties:
                  total: {type: integer, description: Groups on all pages}
                  spare_bytes: {type: integer, description: On all pages}
                  groups:
                    type: array
                    items:
                      type: object
                      properties: &group
                        files: {type: array, description: The recommended one first, items: &file {$ref: "#/components/schemas/File"}}
                        keep: {type: string, description: Its path}
                        reason: {type: string, description: For keeping it}
                        paths: {type: array, items: {type: string}}
                        spare_bytes: {type: integer, description: What removing all the others would free}
                  warnings: &warnings {type: array, items: {type: string}}
        default: {$ref: "#/components/responses/Error"}
  /api/library/review:
    get:
      summary: One group, after its files have been read and compared
      parameters:
        - {name: id, in: query, required: true, description: One of its files, schema: {type: integer}}
        - {name: keep, in: query, description: Keep that file and not the best, schema: {type: boolean, default: false}}
      responses:
        "200":
          description: The group, as `saccade dupes --json` gives it
          content:
            application/json:
              schema:
                allOf:
                  - {type: object, properties: *group}
                  - type: object
                    properties:
                      identical: {type: boolean, description: All its files have the same bytes}
                      safe_bytes: {type: integer, description: What removing only the spares would free}
                      files:
                        type: array
                        items:
                          type: object
                          properties:
                            action: {enum: [keep, spare, review]}
                            held_by: {type: [string, "null"], description: The file that has all that a spare has}
                            same_bytes_as: {type: [string, "null"], description: An earlier file of the group}
                            obstacles: {type: array, items: {type: string}, description: Why it is never moved}
                            differences: {type: array, items: {type: string}, description: From the kept file}
        "409": {description: The file is in no group}
        default: {$ref: "#/components/responses/Error"}
  /api/library/duplicates.csv:
    get:
      summary: A row for each file of every group, reviewed
      responses:
        "200": {description: CSV, content: {text/csv: {}}}
        default: {$ref: "#/components/responses/Error"}
  /api/library/contains:
    get:
      summary: Pairs of files that share footage and are no duplicates
      parameters: *page
      responses:
        "200":
          description: One page
          content:
            application/json:
              schema:
                type: object
                properties:
                  total: {type: integer}
                  contains:
                    type: array
                    items:
                      type: object
                      properties:
                        file: *file
                        part_file: *file
                        start: {type: number, description: Seconds into "file"}
                        end: {type: number}
                        cover: {type: number, description: The share of "part_file" that "file" shows}
                  warnings: *warnings
        default: {$ref: "#/components/responses/Error"}
  /api/library/not-same:
    post:
      summary: Mark two files as not the same
      requestBody: &pair
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [ids]
              properties: {ids: {type: array, items: {type: integer}, minItems: 2, maxItems: 2}}
      responses:
        "200": {description: '{"not_same": true}'}
        default: {$ref: "#/components/responses/Error"}
    delete:
      summary: Take that mark away
      requestBody: *pair
      responses:
        "200": {description: '{"not_same": false}'}
        default: {$ref: "#/components/responses/Error"}
  /api/library/move-aside:
    post:
      summary: Move duplicates into .saccade-aside, in the folder that each was added from
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [groups]
              properties:
                groups:
                  type: array
                  maxItems: 499
                  items:
                    type: object
                    description: Ids from one group. Its other files stay.
                    required: [keep, move]
                    properties:
                      keep: {type: integer}
                      move: {type: array, items: {type: integer}}
                      reviewed: {type: boolean, default: false, description: Also move those that are not proved spare}
      responses:
        "200": {description: '{"moved": [{"from": PATH, "to": PATH}], "warnings": []}'}
        "409": {description: "Some of the files are not in one group now, so none was moved"}
        default: {$ref: "#/components/responses/Error"}
  /api/library/undo:
    post:
      summary: Bring back the files of the latest move that is not yet undone
      requestBody: {required: true, content: {application/json: {schema: {type: object}}}}
      responses:
        "200": {description: '{"restored": [{"from": PATH, "to": PATH}], "warnings": []}'}
        "409": {description: Nothing has been moved aside}
        default: {$ref: "#/components/responses/Error"}
  /api/helpers:
    post:
      summary: Let a second computer help. `saccade fleet join` calls this.
      responses:
        "200": {description: '{"port", "key", "detector"}: where to connect, the key, and a digest of the weights'}
        "503": {description: That port is taken}
        default: {$ref: "#/components/responses/Error"}
  /api/fleet:
    get:
      summary: The fleet, now
      description: >-
        Every route under /api/fleet also takes a tenant's token. A tenant sees only its own requests, the cameras that
        it may use, the models and its quota.
      responses:
        "200": {description: The fleet, content: {application/json: {schema: {$ref: "#/components/schemas/Fleet"}}}}
        default: {$ref: "#/components/responses/Error"}
  /api/fleet/requests:
    get:
      summary: The live requests, and each tenant's last 100 that have ended
      responses:
        "200": {description: '{"requests": [FleetRequest]}'}
        default: {$ref: "#/components/responses/Error"}
    post:
      summary: Ask for a task on a camera
      requestBody:
        required: true
        content:
          application/json: {schema: {$ref: "#/components/schemas/FleetTerms"}}
      responses:
        "201": {$ref: "#/components/responses/FleetRequest"}
        "403": {description: The camera or the priority is not allowed to this tenant}
        "422": {description: 'It is impossible: {"error", "offers": [{"model", "accuracy", "latency_ms"}]}'}
        "429": {description: The tenant is at its quota}
        default: {$ref: "#/components/responses/Error"}
  /api/fleet/requests/{id}:
    parameters: [{name: id, in: path, required: true, schema: {type: integer}}]
    get:
      summary: One request
      responses:
        "200": {$ref: "#/components/responses/FleetRequest"}
        default: {$ref: "#/components/responses/Error"}
    delete:
      summary: Cancel it
      responses:
        "200": {$ref: "#/components/responses/FleetRequest"}
        default: {$ref: "#/components/responses/Error"}
  /api/fleet/results:
    get:
      summary: A request's last 100 results
      parameters:
        - {name: request, in: query, required: true, schema: {type: integer}}
        - {name: after, in: query, description: A result's number. They begin again after a restart., schema: {type: integer}}
      responses:
        "200":
          description: '{"request": FleetRequest, "results": [{"number", "frame", "time", "latency_ms"} and a FleetAnswer]}'
        default: {$ref: "#/components/responses/Error"}
components:
  securitySchemes:
    bearer: {type: http, scheme: bearer}
    cookie: {type: apiKey, in: cookie, name: saccade}
  parameters:
    Name: {name: name, in: path, required: true, schema: {$ref: "#/components/schemas/Name"}}
    From:
      name: from
      in: query
      description: Unix seconds, or a local time such as 2026-05-12T07:30. For counts, a day before "to" by default.
      schema: {type: string}
    To: {name: to, in: query, description: Likewise. Now by default., schema: {type: string}}
  responses:
    Error:
      description: 400 for a wrong request, 401 without the token, 403, 404, 409, 413, 415 or 503
      content:
        application/json: {schema: {type: object, required: [error], properties: {error: {type: string}}}}
    Camera: {description: The camera, content: {application/json: {schema: {$ref: "#/components/schemas/Camera"}}}}
    FleetRequest:
      description: The request
      content: {application/json: {schema: {$ref: "#/components/schemas/FleetRequest"}}}
    Findings:
      description: As `saccade search --json` gives them
      content:
        application/json:
          schema:
            type: object
            properties:
              query_duration: {type: number}
              matches: {type: array, description: The best first, items: {$ref: "#/components/schemas/Match"}}
              more: {type: integer, description: "Matches that the limit left out; after a search by a file, at least so many"}
              origin: {oneOf: [*file, {type: "null"}]}
              first_seen: {type: [string, "null"], format: date-time}
              shard: {type: string, description: 'Such as "0/4", if the library is one'}
              missing_shards: {type: array, items: {type: string}, description: From a server with shards. Empty if all answered.}
              warnings: *warnings
  schemas:
    File:
      type: object
      description: One of the library's. A sidecar may add title, uploader, page and likes.
      properties:
        id: {type: integer}
        path: {type: string}
        state: {enum: [present, changed, offline, vanished]}
        bytes: {type: integer}
        duration: {type: number, description: 0 for a picture}
        width: {type: integer}
        height: {type: integer}
        date: {type: string, format: date-time}
        dated_by: {enum: [sidecar, file]}
        tags: {type: array, items: {type: string}}
        features: {type: object, description: "The tags, numbers and booleans that pipelines made, by pipeline"}
    Span:
      type: object
      description: Seconds into the match, and into the query
      properties:
        start: {type: number}
        end: {type: number}
        query_start: {type: number}
        query_end: {type: number}
        speed: {type: number}
    Match:
      description: A file, with its longest span
      allOf:
        - *file
        - {$ref: "#/components/schemas/Span"}
        - properties:
            score: {type: number}
            duplicate: {type: boolean}
            flags: {type: array, items: {type: string}}
            spans: {type: array, items: {$ref: "#/components/schemas/Span"}}
            quotes:
              type: array
              description: The lines that matched the text or the tags, the best first
              items:
                type: object
                properties:
                  feature: {type: string}
                  text: {type: string}
                  score: {type: number}
                  start: {type: number}
                  end: {type: number}
            group: {type: object, description: "Merged over related files: likes, pages, tags, origin and first_seen"}
    Name: {type: string, pattern: "^[A-Za-z0-9_-]{1,64}$"}
    Shapes:
      description: By name, x1, y1, x2, y2 and so on. For a line drawn left to right, forward is down.
      type: object
      additionalProperties: {type: array, items: {type: number, minimum: 0, maximum: 1}}
    Alerts:
      type: object
      properties:
        speeder: {type: [number, string], description: 'The limit in km/h, or as 30mph, which is also how it is given back. Needs "ground".'}
        crowded: {type: object, description: "By zone, how many are too many", additionalProperties: {type: integer}}
        volume: {type: boolean, description: Unusual volume}
        tamper: {type: boolean, description: Camera moved or blinded}
        watch:
          type: object
          description: Rules by name
          additionalProperties:
            type: object
            properties:
              classes: {type: array, items: {type: string}}
              place: {type: string, description: A line or zone}
              direction: {enum: [forward, backward]}
              when: {type: array, items: {type: string, examples: ["mon-fri 22:00-06:00"]}}
              repeat: {type: number, default: 60, description: Seconds for which repeats are merged}
    Recording:
      type: object
      properties:
        mode: {enum: ["off", events, continuous]}
        before: {type: number, description: Seconds of a clip}
        after: {type: number}
    CameraChange:
      type: object
      description: >-
        A new source forgets the stored user, password, substream and capture, and on another host the fingerprint, unless they are
        given again. A substream whose protocol, host or port is new to the camera is refused unless a stored password is given again.
      properties:
        source: {type: string, description: "An rtsp, rtsps, http or https URL, or /dev/videoN"}
        substream: {type: [string, "null"]}
        user: {type: [string, "null"]}
        password: {type: [string, "null"]}
        fingerprint: {type: [string, array, "null"], items: {type: string}, description: The SHA-256 of each certificate to trust}
        capture: {oneOf: [{$ref: "#/components/schemas/Capture"}, {type: "null"}]}
        transport: {enum: [tcp, udp, null]}
        classes: {type: [array, "null"], items: {type: string}, description: "Class names, vehicle, all or unknown"}
        pose: {type: [boolean, "null"]}
        lines: {oneOf: [{$ref: "#/components/schemas/Shapes"}, {type: "null"}]}
        zones: {oneOf: [{$ref: "#/components/schemas/Shapes"}, {type: "null"}]}
        masks: {oneOf: [{$ref: "#/components/schemas/Shapes"}, {type: "null"}]}
        whole_frame: {type: [boolean, "null"]}
        record: {oneOf: [{$ref: "#/components/schemas/Recording"}, {type: [string, "null"]}]}
        ground: &ground
          type: [object, "null"]
          properties: {corners: {type: array, items: {type: number}}, size: {type: string, examples: [7.5x30]}}
        alerts: {oneOf: [{$ref: "#/components/schemas/Alerts"}, {type: "null"}]}
    Capture:
      type: object
      description: What to ask of a V4L2 device
      properties: {format: {type: string, examples: [mjpeg]}, size: {type: string, examples: [1280x720]}, fps: {type: number}}
    Place:
      type: object
      properties:
        place: {type: string, description: Empty for moving objects}
        kind: {enum: [line, zone, objects]}
    Count:
      type: object
      properties:
        place: {type: string, description: A line or zone. Empty for moving objects where there is no line.}
        direction: {enum: [forward, backward, ""]}
        class: {type: string}
        count: {type: integer}
    Effort:
      type: object
      description: Means over the time watched. Null without any.
      properties:
        shorter_side: {type: [number, "null"]}
        frames_per_second: {type: [number, "null"]}
        latency_ms: {type: [number, "null"], description: From a frame's arrival to its tracked result}
    Bin:
      allOf:
        - {$ref: "#/components/schemas/Effort"}
        - properties:
            start: {type: number}
            end: {type: number}
            watched: {type: number, description: "Seconds. With 0 there is no data, rather than no traffic."}
            moved: {type: number, description: "Of those seconds, how long the camera had been moved away from its lines"}
            places:
              type: array
              description: The places that were watched in this bin. For any other there is no data, rather than no traffic.
              items:
                allOf: [{$ref: "#/components/schemas/Place"}]
                properties: {watched: {type: number, description: Seconds}}
            counts: {type: array, items: {$ref: "#/components/schemas/Count"}}
    Camera:
      type: object
      properties:
        name: {type: string}
        source: {type: string, description: Without secrets}
        state: {enum: [connecting, live, down, ended]}
        problem: {type: string, description: Why it is down. Otherwise empty.}
        untrusted_fingerprint: {type: string, description: "If a certificate was refused, its fingerprint. Otherwise empty."}
        fingerprint: {type: array, items: {type: string}, description: Of the pinned certificates}
        capture: {$ref: "#/components/schemas/Capture"}
        warnings: {type: array, items: {type: string}}
        width: {type: integer, description: 0 until it has sent a picture}
        height: {type: integer}
        on_substream: {type: boolean}
        configuration: {type: string, examples: [240p@5]}
        latency_ms: {type: [number, "null"]}
        dropped_frames: {type: integer}
        objects: {type: integer, description: Tracked now}
        occupancy: {type: object, description: By zone, additionalProperties: {type: integer}}
        today: {type: array, description: Since local midnight, items: {$ref: "#/components/schemas/Count"}}
        classes: {type: array, items: {type: string}, description: "As set. Empty means person, bicycle and vehicle."}
        pose: {type: boolean}
        lines: {$ref: "#/components/schemas/Shapes"}
        zones: {$ref: "#/components/schemas/Shapes"}
        masks: {$ref: "#/components/schemas/Shapes"}
        ground: *ground
        whole_frame: {type: boolean}
        record: {$ref: "#/components/schemas/Recording"}
        present: {type: object, description: 'By zone, or "" for the whole view, how many of each class are there'}
        shift: {type: array, items: {type: number}, description: "Across and down, by which its shapes have followed it"}
        moved: {type: boolean, description: Too far for them to follow}
        calibrated: {type: boolean, description: Whether it has "ground" for speeds}
        alerts: {$ref: "#/components/schemas/Alerts"}
    Status:
      type: object
      properties:
        version: {type: string}
        time: {type: number}
        load:
          type: object
          properties:
            state: {enum: [fine, lowering, dropping], description: Overload lowers configurations and then drops frames}
            cpu: {type: number, description: The share of its CPUs in use}
            more_cameras: {type: [integer, "null"], description: How many more like these would fit. Null until measured.}
        helpers:
          type: array
          description: 'Paired computers: {"name", "threads", "problem", "pictures", "features", "taken_back", "bytes"}'
          items: {type: object}
        library: {type: boolean, description: Whether one is served}
        fleet: {type: boolean, description: Likewise}
        mqtt: {enum: ["off", connected, down]}
        warnings: {type: array, items: {type: string}, description: "Overload, a full disk, a faulty settings file"}
        cameras: {type: array, items: {$ref: "#/components/schemas/Camera"}}
    Event:
      type: object
      required: [time, clock, camera, event, alert, snapshot]
      properties:
        id: {type: integer, description: Missing only from the alert that results cannot be stored}
        time: {type: number}
        clock: {type: string, description: The same in ISO 8601 and the server's time zone}
        camera: {type: string, description: Empty for the server's own alerts}
        event:
          enum: [crossing, enter, leave, movement, object, speed,
                 watch, speeder, crowded, volume, moved, blinded, down, up, overload, storage]
        alert: {type: boolean, description: True from "watch" on}
        message: {type: string, description: A sentence. Only alerts have one.}
        track: {type: integer}
        class: {type: string}
        place: {type: string}
        direction: {enum: [forward, backward]}
        exit: {type: string}
        dwell: {type: number}
        speed_kmh: {type: number}
        speed_spread_kmh: {type: number}
        rule: {type: string, description: For a watch alert}
        merged: {type: integer, description: How many repeats that rule has had since its last alert}
        camera_moved: {type: boolean, description: Only while it is}
        snapshot: {type: boolean}
        clip: {type: boolean}
    FleetTerms:
      type: object
      required: [camera, task, latency_ms]
      properties:
        camera: {type: string}
        task: {type: string, description: "boxes, counts, poses, or a task of a model"}
        lines: {type: array, description: For counts, items: {type: string, examples: ["road=0,0.75,1,0.75"]}}
        classes: {type: array, description: For boxes and counts, items: {type: string}}
        latency_ms: {type: number, minimum: 1, maximum: 3600000}
        accuracy: {type: number, minimum: 0, maximum: 1, default: 0}
        duration: {type: [number, "null"], minimum: 1, description: Seconds from its first result. Else until it is cancelled.}
        priority: {type: integer, minimum: 0, maximum: 9, default: 0}
        model: {type: string, description: Empty for any}
    FleetAnswer:
      type: object
      properties:
        objects:
          type: array
          description: >-
            For boxes and poses: {"track", "class", "score", "box": [left, top, right, bottom], "keypoints": [[x, y, score]]},
            with places from 0 to 1
        lines: {type: array, description: 'For counts, since the request began: {"name", "total", "forward", "backward", "classes"}'}
        label: {type: string, description: For a model's task}
        score: {type: number}
    FleetRequest:
      allOf: [{$ref: "#/components/schemas/FleetTerms"}]
      properties:
        id: {type: integer, description: Negative for the detector of one of the server's cameras}
        tenant: {type: string}
        state: {enum: [queued, starting, served, done, cancelled]}
        reason: {type: string, description: "Why it is queued, or gets no results"}
        answer: {description: The latest, oneOf: [{$ref: "#/components/schemas/FleetAnswer"}, {type: "null"}]}
        submitted: {type: number}
        started: {type: [number, "null"]}
        queued_seconds: {type: number}
        hitchhiked: {type: boolean}
        moves: {type: integer}
        results: {type: integer}
        satisfying_results: {type: integer, description: Those that were on time and from an exit that is accurate enough}
        lost_frames: {type: integer}
        satisfied: {type: boolean, description: By the mean latency of the last five seconds and the exit's accuracy}
        service: {type: [object, "null"], description: '{"model", "exit", "accuracy", "nodes", "forecast_ms", "latency_ms"}'}
    Fleet:
      type: object
      properties:
        cameras: {type: array, description: '{"name", "fps", "node", "picture_bytes", "coarse_bytes", "problem"}'}
        models: {type: array, description: '{"name", "units", "tasks": {TASK: [the accuracy of each exit]}}'}
        requests: {type: array, items: {$ref: "#/components/schemas/FleetRequest"}}
        quota: {type: object, description: 'For a tenant: {"tenant", "requests", "priority"}'}
        nodes:
          type: array
          description: >-
            {"name", "tier", "state": up | profiling | down, "cores", "used_cores", "uplink_mbps", "traffic_mbps",
            "compute_factor", "link_factor", "unreachable", "problem", "cpu",
            "handed_over": [{"to", "pictures", "features", "taken_back", "bytes"}]}
        analyses: {type: array, description: '{"camera", "finds": objects | poses, "node", "state", "problem", "requests", "satisfied"}'}
        deployments:
          type: array
          description: >-
            {"id", "state": waiting | starting | running | draining, "camera", "model", "units", "coarse", "requests", "satisfied",
            "partitions": [{"node", "tier", "first", "last"}], "exits": [{"task", "exit", "unit", "accuracy", "forecast_ms"}]}
        aggregation_seconds: {type: number}
        start_seconds: {type: number, description: How long a deployment takes to start}
        reconfiguring: {type: boolean}
        warnings: {type: array, items: {type: string}}
