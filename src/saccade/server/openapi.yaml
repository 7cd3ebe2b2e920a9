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
      summary: Replace the given settings, and save them. Null removes one.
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
      summary: The same counts for a spreadsheet. Where there is no data, the count is empty.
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
                        - properties: {time: {type: number}, counted: {type: integer}}
        default: {$ref: "#/components/responses/Error"}
  /api/events:
    get:
      summary: Stored events, the last stored first
      parameters:
        - &camera {name: camera, in: query, schema: {type: string}}
        - &kind {name: event, in: query, description: "One kind, or \"alerts\" for all alerts", schema: {type: string}}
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
      parameters: [*camera, *kind, {$ref: "#/components/parameters/From"}, {$ref: "#/components/parameters/To"}]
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
  schemas:
    Name: {type: string, pattern: "^[A-Za-z0-9_-]{1,64}$"}
    Shapes:
      description: By name, x1, y1, x2, y2 and so on. For a line drawn left to right, forward is down.
      type: object
      additionalProperties: {type: array, items: {type: number, minimum: 0, maximum: 1}}
    Alerts:
      type: object
      properties:
        speeder: {type: [number, string], description: The limit in km/h, or as 30mph. Needs "ground".}
        crowded: {type: object, description: "By zone, how many are too many", additionalProperties: {type: integer}}
        volume: {type: boolean, description: Unusual volume}
        tamper: {type: boolean, description: Camera moved or blinded}
    CameraChange:
      type: object
      description: A new source or substream forgets the stored user and password, and a new source the substream, unless they are given again.
      properties:
        source: {type: string, description: "An rtsp, rtsps, http or https URL, or /dev/videoN"}
        substream: {type: [string, "null"]}
        user: {type: [string, "null"]}
        password: {type: [string, "null"]}
        transport: {enum: [tcp, udp, null]}
        classes: {type: [array, "null"], items: {type: string}, description: "Class names, vehicle, all or unknown"}
        pose: {type: [boolean, "null"]}
        lines: {oneOf: [{$ref: "#/components/schemas/Shapes"}, {type: "null"}]}
        zones: {oneOf: [{$ref: "#/components/schemas/Shapes"}, {type: "null"}]}
        ground:
          type: [object, "null"]
          properties: {corners: {type: array, items: {type: number}}, size: {type: string, examples: [7.5x30]}}
        alerts: {oneOf: [{$ref: "#/components/schemas/Alerts"}, {type: "null"}]}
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
            counts: {type: array, items: {$ref: "#/components/schemas/Count"}}
    Camera:
      type: object
      properties:
        name: {type: string}
        source: {type: string, description: Without secrets}
        state: {enum: [connecting, live, down, ended]}
        problem: {type: string, description: Why it is down. Otherwise empty.}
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
                 speeder, crowded, volume, moved, blinded, down, up, overload, storage]
        alert: {type: boolean, description: True from "speeder" on}
        message: {type: string, description: A sentence. Only alerts have one.}
        track: {type: integer}
        class: {type: string}
        place: {type: string}
        direction: {enum: [forward, backward]}
        exit: {type: string}
        dwell: {type: number}
        speed_kmh: {type: number}
        snapshot: {type: boolean}
