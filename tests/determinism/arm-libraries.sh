#!/bin/sh
# arm-libraries.sh FOLDER
# Unpacks Debian's arm64 builds of the libraries that the file formats need. It uses apt with a state of its own, so it
# needs no root and installs nothing.
set -eu
mkdir -p "$1/apt/lists/partial"
cd "$1/apt"
: >status
apt() {
    apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o Acquire::Languages=none \
        -o APT::Sandbox::User="$(id -un)" -o Dir::State="$PWD" -o Dir::State::status="$PWD/status" -o Dir::Cache="$PWD" "$@"
}
# One unreachable source need not matter; if it does, the download says so.
apt update || :
apt download libpng-dev libpng16-16 libjpeg62-turbo-dev libjpeg62-turbo libisal-dev libisal2 zlib1g-dev zlib1g \
    libdeflate-dev libdeflate0 libsnappy-dev libsnappy1v5 libexpat1-dev libexpat1 libwebp-dev libwebp7 libplist-dev libplist3
for package in *.deb; do
    dpkg-deb -x "$package" ..
done
cd ..
rm -rf apt

# Some lie in /lib, behind absolute links.
libraries=usr/lib/aarch64-linux-gnu
cp -a lib/aarch64-linux-gnu/. $libraries
for link in $(find $libraries -lname '/*'); do
    ln -sf "$(basename "$(readlink "$link")")" "$link"
done
