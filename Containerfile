# podman build -t saccade .
FROM debian:bookworm-slim AS build
RUN apt-get update && apt-get install -y --no-install-recommends ca-certificates curl
WORKDIR /opt/saccade
COPY . .
RUN ./dev build && find build/env/lib \( -name '*.a' -o -name 'python3*' -o -name 'libLLVM*' -o -name 'libclang*' \
      -o -name 'libnode*' -o -name 'libpython*' -o -name 'lib*san.so*' -o -name gcc -o -name clang -o -name node_modules \) -prune -exec rm -r {} +

# The program finds its libraries where it was built.
FROM debian:bookworm-slim
COPY --from=build /opt/saccade/build/env/lib /opt/saccade/build/env/lib
COPY --from=build /opt/saccade/build/env/ssl /opt/saccade/build/env/ssl
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /opt/saccade/build/env/etc/fonts /opt/saccade/build/env/etc/fonts
COPY --from=build /opt/saccade/build/env/share/fontconfig /opt/saccade/build/env/share/fontconfig
COPY --from=build /opt/saccade/build/env/fonts/DejaVuSans.ttf /opt/saccade/build/env/fonts/
COPY --from=build /opt/saccade/build/env/share/tessdata /opt/saccade/build/env/share/tessdata
COPY --from=build /opt/saccade/build/env/share/dcmtk-*/dicom.dic /usr/local/share/dcmtk/
COPY --from=build /opt/saccade/build/release/bin/saccade /usr/local/bin/saccade
RUN install -d -o 10001 -g 10001 /data
WORKDIR /data
USER 10001:10001
ENV XDG_CACHE_HOME=/tmp DCMDICTPATH=/usr/local/share/dcmtk/dicom.dic
ENTRYPOINT ["saccade"]
