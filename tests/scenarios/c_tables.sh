# Programs with khash, khashl or uthash. recorder_test.c checks their traces step by step.

bring() {
    cp "$DATA"/programs/c_tables/{steps.h,"$1"} .
}

test_a_vendored_header_is_found_under_any_name_and_left_alone() {
    bring uthash_steps.c
    mkdir 'third party'
    sed 's/$/\r/' /usr/include/uthash.h >'third party/tables.h'
    sed -i 's|"uthash.h"|"third party/tables.h"|' uthash_steps.c
    cc uthash_steps.c -o app
    remember .
    expect 0 lab record --once --trace=../t --build='cc uthash_steps.c -o app' -- ./app
    expect 0 lab replay ../t --sites
    said "numbers (uthash_steps.c:"
    assert_unchanged
}

test_a_header_that_no_longer_fits_costs_only_its_own_tables() {
    bring khash_steps.c
    sed 's/signature/seal/' /usr/include/uthash.h >uthash.h
    echo '#include "uthash.h"' >other.c
    expect 0 lab record --once --trace=../t --build='cc khash_steps.c other.c -o app' -- ./app
    said "does not build with the recorder in $PWD/uthash.h"
    expect 0 lab replay ../t --sites
    said "words (khash_steps.c:"
}

test_a_header_that_is_not_installed_stays_missing() {
    bring khash_steps.c
    printf '#if __has_include(<klib/khashl.h>)\n#error\n#endif\n' >>khash_steps.c
    expect 0 lab record --once --trace=../t --build='cc khash_steps.c -o app' -- ./app
}

test_tune_gives_khashl_its_share_and_no_prediction() {
    bring khashl_steps.c
    cp "$DATA/programs/c_tables/khashl.h" .
    sed -i 's/STEPS = 8000/STEPS = 40000/' steps.h
    lab tune --rounds=2 --format=json --build='cc -O1 khashl_steps.c -o app' -- ./app \
        >"$OUTSIDE/printed" || true
    said '"busy_site"'
    said '"site_not_replayed"'
    said '"outcome": "untested"'
}
