# shellcheck shell=bash disable=SC2154
# The demo, and the downloads that it needs. Sourced by ./dev.

sample_sha256=45cddc9490be69345cbdab64ca583be65987e864ca408038e648db99e10516cf

pull_model() { "$saccade" models pull "$1" >&2; }

is_sample() { [[ -f $1 && $(sha256sum <"$1") == "$sample_sha256  -" ]]; }

# Unpacks one file from Debian's package, with package lists of our own so that no root is needed.
sample_from_debian() (
  command -v apt-get >/dev/null || exit 1
  scratch=$(mktemp -d)
  trap 'rm -rf "$scratch"' EXIT
  mkdir -p "$scratch/lists/partial"
  apt=(apt-get -qq -o "Dir::State::Lists=$scratch/lists" -o "Dir::Cache=$scratch" -o "APT::Sandbox::User=$(id -un)")
  cd "$scratch" || exit
  "${apt[@]}" update >/dev/null 2>&1 || true # one unreachable source does not matter
  "${apt[@]}" download opencv-doc >&2 &&
    dpkg-deb --fsys-tarfile opencv-doc_*.deb | tar -xO --wildcards '*/vtest.avi' >"$1"
)

fetch_sample() {
  is_sample "$1" && return
  say "Fetching OpenCV's sample clip vtest.avi"
  curl --fail --silent --location --connect-timeout 15 --output "$1" \
    https://raw.githubusercontent.com/opencv/opencv/4.10.0/samples/data/vtest.avi || true
  is_sample "$1" && return
  say "OpenCV's repository is out of reach; taking the clip from Debian's opencv-doc"
  sample_from_debian "$1" || true
  is_sample "$1" || die "could not fetch the sample clip. Give the demo a video of your own: ./dev demo VIDEO"
}

# Fails if it had to take the slow one.
pull_detector() {
  pull_model yolox-nano && return
  say "The default detector could not be had; using detr-resnet-50 from Hugging Face, which is much slower"
  pull_model detr-resnet-50 || die "no detector could be downloaded"
  return 1
}

demo_serve() {
  local out=$root/build/demo settings number=0 video model=yolox-nano pace=""
  pull_detector || model=detr-resnet-50 pace=", fixed: 240p@2"
  (($#)) || fetch_sample "$out/vtest.avi"
  settings=$out/saccade.yaml
  printf 'version: 1\nmodel: %s\ncameras:\n' "$model" >"$settings"
  for video in "$@"; do
    video=$(realpath -e -- "$video")
    printf "  clip%d: {source: '%s', lines: {middle: [0, 0.7, 1, 0.7]}%s}\n" $((++number)) "${video//\'/\'\'}" "$pace"
  done >>"$settings"
  (($#)) || cat >>"$settings" <<YAML
  crossing: {source: vtest.avi, classes: person, lines: {middle: [0.5, 1, 0.5, 0]}$pace}
  square:
    {source: vtest.avi, classes: person, zones: {path: [0.3, 0.25, 1, 0.3, 1, 0.7, 0.3, 0.6]},
     alerts: {crowded: {path: 4}, tamper: true}$pace}
YAML
  say "saccade serve $settings"
  exec "$saccade" serve "$settings"
}

demo_enhance() {
  local out=$root/build/demo
  build release --target stent_lab
  "${saccade%/*}/stent_lab" video --seeds 2 --frames 45 --file "$out/xray.mkv"
  say "saccade enhance $out/xray.mkv -o $out/stent.png -o $out/stent.mp4 --report $out/stent.html"
  exec "$saccade" enhance "$out/xray.mkv" -o "$out/stent.png" -o "$out/stent.mp4" --report "$out/stent.html"
}

demo() {
  local out=$root/build/demo video=${1:-} options=(--line "middle=0,0.6,1,0.6")
  mkdir -p "$out"
  [[ $video != serve ]] || demo_serve "${@:2}"
  [[ $video != enhance ]] || demo_enhance
  if [[ -z $video ]]; then
    video=$out/vtest.avi
    options=(--line "middle=0.5,1,0.5,0" --classes person)
    fetch_sample "$video"
  fi
  pull_detector || options+=(--model detr-resnet-50 --fixed 360p@5)
  say "saccade count $video ${options[*]} --annotate $out/annotated.mp4"
  "$saccade" count "${options[@]}" --annotate "$out/annotated.mp4" -- "$video"
}
