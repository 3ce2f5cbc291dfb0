# `lab tune` from end to end. Each run compiles a table several times, so each covers several things.

# Usage: answer PATH prints a part of the last run's JSON, as in answer advice.outcome.
answer() {
    jq -r ".$1" "$OUTSIDE/run.json"
}

# Usage: records KIND FIELD
records() {
    jq -r --arg kind "$1" "[.. | objects | select(.kind == \$kind) | .$2] | flatten | join(\" \")" \
        "$OUTSIDE/run.json"
}

tune() {
    cp -n "$DATA/programs/collisions.cc" app.cc
    remember .
    lab tune --format=json "$@" >"$OUTSIDE/run.json" && assert_unchanged
}

test_a_mistake_is_named() {
    expect 2 lab tune --build=make
    said "no program is given"
    expect 1 lab tune --build=false -- true
    said '`false` failed with exit code 1'
    expect 1 lab tune --build=true -- false
    said "the program failed with exit code 1"
}

test_idle_maps_are_left() {
    cc "$DATA/programs/tables.c" $(pkg-config --cflags --libs glib-2.0) -o app
    expect 0 tune --threshold=90 -- sh -c './app; seq 3000000'
    test "$(answer advice.outcome)" = leave
    test -n "$(records maps_are_idle share)"
}

test_a_program_without_a_target_is_left_and_one_with_an_ordered_map_is_not() {
    cat >app.cc <<'END'
#include <map>
int main(int argc, char **)
{
    std::map<unsigned, unsigned> counts;
    for (unsigned i = 0, x = 1; argc > 1 && i < 500000; i++)
        counts[(x = x * 1664525 + 1013904223) >> 18]++;
    for (volatile long i = 0; argc == 1 && i < 100000000; i = i + 1) {
    }
}
END
    expect 0 tune --build='g++ -O2 app.cc -o app' -- ./app
    test "$(answer advice.outcome) $(answer 'profile[0].function')" = "leave main"
    expect 0 tune --build='g++ -O2 app.cc -o app' -- ./app map
    test "$(answer advice.outcome) $(records map_not_recorded file)" = "manual app.cc"
}

test_a_static_program_with_a_precompiled_header_gets_abseil() {
    printf '#include <string>\n#include <unordered_map>\n' >all.h
    cat >Makefile <<'END'
app: app.cc all.h.gch
	$(CXX) -DNDEBUG -include all.h app.cc -static -o app
all.h.gch: all.h
	$(CXX) -DNDEBUG -x c++-header all.h -o all.h.gch
END
    expect 0 tune --with=abseil --build=make -- ./app
    test "$(answer 'advice.changes[0].remedy')" = abseil
    test "$(records swap_by_hand table)" = absl::flat_hash_map
}

test_a_shared_library_of_meson_and_clang_gets_boost_despite_a_fault_of_its_own() {
    cp "$DATA/programs/collisions.cc" app.cc
    cat >main.cc <<'END'
#include <string>
int collide(const std::string &fault, const char *result_file);
int main() { return collide("overflow", ""); }
END
    cat >meson.build <<'END'
project('app', 'cpp', default_options: ['cpp_std=c++17'])
collide = shared_library('collide', 'app.cc', cpp_args: ['-DAS_LIBRARY', '-DUSES_BOOST'])
executable('app', 'main.cc', link_with: collide)
END
    export CXX=clang++
    meson setup out >/dev/null
    expect 0 tune --with=boost --build='ninja -C out' -- out/app
    test "$(answer 'advice.changes[0].remedy')" = boost
    [[ $(records program_has_fault fault) == heap-buffer-overflow* ]]
}

test_a_stale_reference_rules_out_the_flat_map_but_not_the_node_map() {
    expect 0 tune --with=boost,boost-node --build='g++ app.cc -o app' -- ./app reference
    test "$(records remedy_rejected reason)" = reference
    test "$(records remedy_rejected cause)" = "app.cc:$(grep -n 'long \*>(first)' app.cc | cut -d: -f1)"
    test "$(answer 'advice.changes[0].remedy')" = boost-node
}

test_a_pointer_that_is_only_compared_rules_it_out_too() {
    expect 0 tune --with=boost --build='g++ app.cc -o app' -- ./app interned
    test "$(records remedy_rejected reason)" = reference
}

test_a_site_whose_order_matters_costs_only_itself() {
    expect 0 tune --with=boost --writes=../result.txt --build='g++ app.cc -o app' -- \
        sh -c 'date +%N >log; ./app order ../result.txt'
    test "$(records remedy_rejected cause)" = "$OUTSIDE/result.txt"
    test "$(records remedy_rejected sites)" = "std::unordered_map<int, long int>"
    test "$(answer 'advice.changes[].site')" = "std::unordered_map<long int, long int>"
    test "$(cat ../result.txt)" = 1999
}

test_a_swap_keeps_the_programs_own_hash_for_a_pointer() {
    cp "$DATA/programs/terms.cc" app.cc
    expect 0 tune --with=boost --build='g++ app.cc -o app' -- ./app
    test "$(records swap_by_hand keeps_hash)" = true
}

test_labs_own_table_can_be_put_in_as_it_says() {
    expect 0 tune --with=lab --build='g++ app.cc -o app' -- ./app reference
    sh -c "$(records command_to_run command)"
    sed -i "1i #include \"$(records swap_by_hand header)\"" app.cc
    sed -i "s/std::unordered_map<long, long>/$(records swap_by_hand table)<long, long>/" app.cc
    g++ -fsanitize=address app.cc -o app
    ./app reference
}

test_a_crash_is_a_rejection() {
    ulimit -c 0
    expect 0 tune --with=boost --build='g++ app.cc -o app' -- ./app crash
    test "$(records remedy_rejected reason) $(answer advice.outcome)" = "failure leave"
}

test_a_swap_that_does_not_build_is_no_advice() {
    expect 1 tune --with=boost --build='g++ -DUSES_BUCKETS app.cc -o app' -- ./app
    test "$(answer advice.outcome)" = untested
    [[ $(records remedy_untested cause) == *bucket_size* ]]
}

# Its build ignores the flags and the headers of a swap.
test_a_swap_that_misses_the_binary_is_no_advice() {
    cat >build.sh <<'END'
case ${CPLUS_INCLUDE_PATH-} in
*change*) CPLUS_INCLUDE_PATH= /usr/bin/g++ app.cc -o app ;;
*) g++ app.cc -o app ;;
esac
END
    expect 1 tune --with=boost --build='sh build.sh' -- ./app
    test "$(records remedy_untested reason)" = not-reached
}
