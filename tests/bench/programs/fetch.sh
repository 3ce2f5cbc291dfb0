# For the benchmarks beside it, which set $work.

# Unpacks the upstream source of a Debian package into the current folder.
fetch() {
    local apt=${LAB_SOURCES:-$work/apt}
    local options=(-qq -o "Dir::Etc::sourceparts=$apt/parts" -o Dir::Etc::sourcelist=/dev/null
        -o "Dir::State::lists=$apt/lists" -o Dir::Cache::pkgcache= -o Dir::Cache::srcpkgcache=)
    if ! compgen -G "$apt/lists/*Sources*" > /dev/null; then
        mkdir -p "$apt/parts" "$apt/lists/partial"
        apt-get indextargets --format 'deb-src $(REPO_URI) $(RELEASE) main' 'Origin: Debian' |
            sort -u > "$apt/parts/debian.list"
        apt-get "${options[@]}" update
    fi
    compgen -G "$apt/$1_*.orig.tar.?z" > /dev/null ||
        (cd "$apt" && apt-get "${options[@]}" source --download-only --tar-only "$1")
    tar xf "$apt/$1"_*.orig.tar.?z --strip-components=1
}
