/* A standard container that can tell the recorder what befalls it. It gains no data, and no size.
 */
#pragma once

#include "keys.hh"

#include "hide_macros.h"

namespace lab_shim
{

/* `V` is void in a set. */
template <class Container, class Base, class V> class lab_reporting : public Base
{
    template <class, class> friend struct lab_reader;
    template <class, class, class> friend class lab_recorded;

  protected:
    using Base::Base;
    using lab_key = typename Base::key_type;
    using lab_place = typename Base::const_iterator;

    /* ---- Events of the whole map ---- */

    void lab_event(recorder_event event, size_t amount = 0) const
    {
        if (the_recorder())
            lab_send(event, {0, nullptr, amount}, this->size());
    }
    /* For a map that is yet to be constructed. */
    static size_t lab_reserving(const void *map, size_t buckets)
    {
        if (the_recorder() && buckets > 0)
            lab_try(map, RECORDER_RESERVE, {0, nullptr, buckets}, 0);
        return buckets;
    }
    /* After entries came in that no operation has shown, while their keys can surely be read. */
    void lab_filled() const
    {
        if (!this->empty())
            lab_event(RECORDER_EXIST);
    }
    void lab_exchange(const lab_reporting &other) const
    {
        if (the_recorder())
            the_recorder()->exchange(this, &other);
    }
    template <class Walker> Walker lab_begin(Walker first) const
    {
        lab_event(RECORDER_BEGIN);
        first.lab_map = the_recorder() ? this : nullptr;
        first.lab_fetch();
        return first;
    }

    /* ---- Operations. `size` is the map's before each. ---- */

    template <class Key> void lab_operation(recorder_event event, const Key &key, size_t size) const
    {
        if (the_recorder())
            lab_write(event, lab_bytes(key), size);
    }
    template <class Key> void lab_finding(const Key &key) const
    {
        lab_operation(RECORDER_FIND, key, this->size());
    }
    void lab_erasing(lab_place at, size_t size) const
    {
        if (the_recorder())
            lab_write(RECORDER_ERASE, lab_held(at), size);
    }
    /* Afterwards, since only then is there a key: the entry may have been made from parts. */
    void lab_inserted(lab_place at, size_t size) const
    {
        if (!the_recorder())
            return;
        if (this->size() > size)
            lab_keeping(value_of<V>::key(*at));
        lab_write(RECORDER_INSERT, lab_shim::bytes_at<V>(*this, at, lab_form()), size);
    }
    /* A program may free a view's text before it erases the entry through an iterator. */
    void lab_keeping(const lab_key &key) const
    {
        if (!borrows_text<lab_key>::value || lab_form_value != text_form || !the_recorder())
            return;
        const key_bytes bytes = lab_bytes(key);
        the_recorder()->remember(lab_name_of(bytes), bytes.text, bytes.length);
    }

  private:
    static constexpr key_form lab_form_value =
        form_of<lab_key, typename Base::hasher, typename Base::key_equal>();
    using lab_form = form<lab_form_value>;

    /*
     * An entry of a range. Converting its key a second time is harmless only if the key is plain;
     * any others are left for lab_filled.
     */
    template <class Entry, class Given = typename std::decay<
                               decltype(value_of<V>::key(std::declval<const Entry &>()))>::type>
    typename std::enable_if<std::is_same<Given, lab_key>::value ||
                            (lab_form_value != opaque_form &&
                             std::is_constructible<lab_key, const Given &>::value)>::type
    lab_inserting(const Entry &entry, int) const
    {
        if (!the_recorder())
            return;
        const lab_key &key =
            static_cast<const typename std::conditional<std::is_same<Given, lab_key>::value,
                                                        const lab_key &, lab_key>::type>(
                value_of<V>::key(entry));
        lab_keeping(key);
        lab_operation(RECORDER_INSERT, key, this->size());
    }
    template <class Entry> void lab_inserting(const Entry &, long) const
    {
    }

    template <class Key> key_bytes lab_bytes(const Key &key) const
    {
        return lab_shim::bytes_of(*this, key, lab_form());
    }
    static uint64_t lab_name_of(const key_bytes &view)
    {
        return recorder_key_name(type_constant<Container>::value, view.text, view.length);
    }
    /* Reads nothing that the key points to, unless the library would. */
    key_bytes lab_held(lab_place at) const
    {
        key_bytes bytes = lab_shim::bytes_at<V>(*this, at, lab_form());
        if (borrows_text<lab_key>::value && bytes.text)
            the_recorder()->recall(lab_name_of(bytes), &bytes.text, &bytes.length);
        return bytes;
    }

    void lab_write(recorder_event event, const key_bytes &key, size_t size) const
    {
        const library &loaded = the_library();
        const uint64_t id = type_constant<Container>::value;
        if (lab_form_value == text_form ||
            !(recorder_repeat(loaded.cursor, id, this, size, event, key.word) ||
              loaded.recording->record_word(id, this, size, event, key.word)))
            lab_send(event, key, size);
    }
    static bool lab_try(const void *map, recorder_event event, const key_bytes &key, size_t size)
    {
        return the_recorder()->record(site_of<Container, lab_form_value>(value_of<V>::size()), map,
                                      size, event, key.text ? key.text : &key.word, key.length);
    }
    __attribute__((noinline)) void lab_send(recorder_event event, const key_bytes &key,
                                            size_t size) const
    {
        if (lab_try(this, event, key, size))
            return;
        for (lab_place at = Base::begin(); at != Base::end(); ++at)
            lab_try(this, RECORDER_HOLD, lab_held(at), size);
        lab_try(this, event, key, size);
    }
};

} // namespace lab_shim

#include "restore_macros.h"
