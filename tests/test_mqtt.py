"""Against a real mosquitto."""

import getpass
import json
import os
import shutil
import subprocess
import sys

from serving import free_port, is_listening, until

PASSWORD = "p@ss w#rd"


def test_publishes_counts_events_discovery_and_its_will(saccade, serve, launch, road, tmp_path):
    port, heard = free_port(), tmp_path / "heard.txt"
    subprocess.run(["mosquitto_passwd", "-b", "-c", tmp_path / "users", "me", PASSWORD], check=True)
    (tmp_path / "broker.conf").write_text(f"user {getpass.getuser()}\nlistener {port} 127.0.0.1\npassword_file users\n")
    mosquitto = shutil.which("mosquitto", path=f"{sys.prefix}/sbin:{os.environ['PATH']}:/usr/sbin")

    def start_broker():
        broker = launch(mosquitto, "-c", "broker.conf")
        until(lambda: is_listening(port))
        listening = 'exec mosquitto_sub -h 127.0.0.1 -p "$0" -u me -P "$1" -v -t "#" >"$2"'
        heard.write_text("")
        return broker, launch("sh", "-c", listening, port, PASSWORD, heard)

    def latest():
        return dict(line.split(" ", 1) for line in heard.read_text().splitlines() if " " in line)

    saccade.env["SECRET"] = PASSWORD
    server = serve(f"""
mqtt: {{host: 127.0.0.1, port: {port}, user: me, password: '${{SECRET}}'}}
cameras:
  road: {{source: {road}, lines: {{'a/# +': [0, 0.75, 1, 0.75]}}}}
""")
    until(lambda: "refused" in "".join(server.ask("/api/status")["warnings"]))
    processes = start_broker()
    discovery = "homeassistant/sensor/saccade__road/line-a_2F_23_20_2B-forward/config"
    sensor = json.loads(until(lambda: latest().get(discovery)))
    assert sensor["name"] == "a/# + forward today"
    until(lambda: int(latest().get(sensor["state_topic"], 0)) > 0)
    until(lambda: all(latest().get(each["topic"]) == "online" for each in sensor["availability"]))
    assert json.loads(until(lambda: latest().get("saccade/camera/road/event"))) in server.events("")

    for process in processes:
        process.kill()
    until(lambda: server.ask("/api/status")["mqtt"] == "down")
    start_broker()
    until(lambda: latest().get(discovery) and latest().get("saccade/status") == "online")

    server.ask("/api/cameras/road", "PATCH", {"lines": None})
    until(lambda: latest().get(discovery) == "(null)")
    server.kill()
    until(lambda: latest().get("saccade/status") == "offline")
    assert PASSWORD not in server.log()
