# `lab tune` with the remedies that rewrite an expression. No verdict is looked at, since a fast
# divider or a busy machine may leave none.

# Usage: results WORKLOAD prints the variants that ran well in that trial.
results() {
    jq -r --arg workload "$1" \
        '[.results[] | select(.workload == $workload and .status == "ok") | .variant] | join(" ")' \
        "$OUTSIDE/run.json"
}

# Usage: records KIND FIELD
records() {
    jq -r --arg kind "$1" "[.. | objects | select(.kind == \$kind) | .$2] | flatten | join(\" \")" \
        "$OUTSIDE/run.json"
}

# It exits with 1 when its few rounds leave the answer open.
tune() {
    remember .
    lab tune --format=json --rounds=2 --threshold=1 "$@" >"$OUTSIDE/run.json" || (($? == 1))
    assert_unchanged
}

test_a_chained_table_is_built_and_timed_with_a_reciprocal() {
    mkdir src
    cp "$DATA/programs/chained.c" src
    tune --with=reciprocal --build='cc -O2 -std=c99 -pedantic -Wall -Werror src/chained.c -o app' -- \
        ./app 50000 1021
    test "$(results division)" = "original reciprocal"
    test "$(results program)" = "original reciprocal"
    test -z "$(records remedy_rejected reason)"
}

test_a_generated_file_is_left_to_the_user_with_its_divisors() {
    cp "$DATA/programs/chained.c" chained.in
    tune --with=reciprocal --build='cp chained.in chained.c' --build='cc -O2 chained.c -o app' -- \
        ./app 50000 1021
    test "$(jq -r .advice.outcome "$OUTSIDE/run.json")" = manual
    grep -q "the build generates its file" "$OUTSIDE/run.json"
    [[ $(records reciprocal_by_hand divisors) == *2043* ]]
}

test_the_kernel_in_the_report_is_that_of_an_edited_line() {
    cat >generated.in <<'END'
unsigned long often(unsigned long hash, unsigned long size)
{
    for (int i = 0; i < 4; i++)
        hash = (hash + 0xf000000000000000) % size;
    return hash;
}
END
    cat >edited.c <<'END'
unsigned long often(unsigned long hash, unsigned long size);
volatile unsigned long size = 1021, hash;
int main(void)
{
    for (int i = 0; i < 2000000; i++)
        hash = (often(hash, size) + 0xf000000000000000) % size;
    return 0;
}
END
    tune --with=reciprocal --build='cp generated.in generated.c' \
        --build='cc -O2 generated.c edited.c -o app' -- ./app
    test "$(jq -r '.profile | map(select(.kind == "division"))[0].file' "$OUTSIDE/run.json")" = generated.c
    jq -r '.. | objects | .title // empty' "$OUTSIDE/run.json" | grep -q 'edited.c:6'
}
