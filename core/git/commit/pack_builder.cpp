#include "core/git/commit/pack_builder.hpp"

#include <libdeflate.h>

#include <algorithm>
#include <future>
#include <memory>

#include "core/base/error.hpp"
#include "core/system/files.hpp"

// The formats are those of gitformat-pack(5): pack version 2, index version 2.
namespace fixwright {
namespace {

constexpr int max_delta_depth = 50;  // git's own default.
constexpr unsigned offset_delta_type = 6;

void append_big_endian(std::string& out, std::uint64_t value, unsigned bytes) {
  for (auto byte = bytes; byte > 0; --byte) out += static_cast<char>(value >> (8 * (byte - 1)));
}

void append_varint(std::string& out, std::size_t value) {
  for (; value >= 0x80; value >>= 7U) out += static_cast<char>(0x80U | value);
  out += static_cast<char>(value);
}

/// Appends delta instructions that copy a range of the base object.
void append_copy(std::string& delta, std::size_t offset, std::size_t size) {
  constexpr std::size_t max_copy = 0xFFFF;
  while (size > 0) {
    const auto piece = std::min(size, max_copy);
    delta += '\xBF';  // Copy, with four bytes of offset and two of size.
    for (const auto byte : {offset, offset >> 8U, offset >> 16U, offset >> 24U, piece, piece >> 8U})
      delta += static_cast<char>(byte);
    offset += piece;
    size -= piece;
  }
}

/// Returns the length of the longest matching run, up to `limit`. `equal(offset, size)` compares one block. Large
/// blocks are tried first, so that memcmp does most of the work.
std::size_t equal_length(std::size_t limit, auto equal) {
  std::size_t length = 0;
  for (const std::size_t block : {4096, 64, 1}) {
    while (length + block <= limit && equal(length, block)) length += block;
  }
  return length;
}

/// Returns a delta that copies the common prefix and suffix from `from`, and inserts the bytes between them.
std::string delta_between(std::string_view from, std::string_view to) {
  const auto shorter = std::min(from.size(), to.size());
  const auto head =
      equal_length(shorter, [&](auto at, auto size) { return from.substr(at, size) == to.substr(at, size); });
  const auto tail = equal_length(shorter - head, [&](auto at, auto size) {
    return from.substr(from.size() - at - size, size) == to.substr(to.size() - at - size, size);
  });
  std::string delta;
  append_varint(delta, from.size());
  append_varint(delta, to.size());
  append_copy(delta, 0, head);
  for (auto middle = to.substr(head, to.size() - head - tail); !middle.empty();) {
    const auto piece = middle.substr(0, 0x7F);
    delta.append(1, static_cast<char>(piece.size())).append(piece);
    middle.remove_prefix(piece.size());
  }
  append_copy(delta, from.size() - tail, tail);
  return delta;
}

void append_object_header(std::string& pack, unsigned type, std::size_t size) {
  pack += static_cast<char>((size >= 16 ? 0x80U : 0U) | type << 4U | (size & 15U));
  if (size >= 16) append_varint(pack, size >> 4U);
}

/// Appends the distance back to a delta's base, in the pack format's "offset encoding".
void append_base_offset(std::string& pack, std::size_t distance) {
  std::string bytes(1, static_cast<char>(distance & 0x7FU));
  for (distance >>= 7U; distance != 0; distance >>= 7U) {
    --distance;
    bytes += static_cast<char>(0x80U | distance);
  }
  pack.append(bytes.rbegin(), bytes.rend());
}

/// Compresses every second text, starting at `first`, so that two threads can share the work.
void compress_every_second(const std::vector<std::string_view>& texts, std::size_t first, Strings& compressed) {
  const std::unique_ptr<libdeflate_compressor, void (*)(libdeflate_compressor*)> compressor(
      ::libdeflate_alloc_compressor(1), ::libdeflate_free_compressor);
  if (!compressor) throw std::bad_alloc();
  std::string buffer;
  for (auto i = first; i < texts.size(); i += 2) {
    buffer.resize(std::max(buffer.size(), ::libdeflate_zlib_compress_bound(compressor.get(), texts[i].size())));
    const auto size =
        ::libdeflate_zlib_compress(compressor.get(), texts[i].data(), texts[i].size(), buffer.data(), buffer.size());
    compressed[i] = buffer.substr(0, size);
  }
}

struct PackIndexEntry {
  std::string_view id;
  std::size_t offset;
  std::uint32_t checksum;
};

std::string build_pack_index(std::vector<PackIndexEntry> objects, const std::string& pack_hash, HashKind kind) {
  // An offset of this size or more goes into a separate table of 8-byte offsets.
  constexpr std::uint64_t large = 0x80000000;
  std::ranges::sort(objects, {}, &PackIndexEntry::id);
  std::string index("\xFFtOc\0\0\0\2", 8);
  // The fan-out table counts the ids whose first byte is at most each value.
  for (unsigned byte = 0; byte < 256; ++byte) {
    const auto end = std::ranges::partition_point(
        objects, [&](const PackIndexEntry& object) { return static_cast<unsigned char>(object.id[0]) <= byte; });
    append_big_endian(index, static_cast<std::uint64_t>(end - objects.begin()), 4);
  }
  for (const auto& object : objects) index += object.id;
  for (const auto& object : objects) append_big_endian(index, object.checksum, 4);
  std::string large_offsets;
  for (const auto& object : objects) {
    append_big_endian(index, object.offset < large ? object.offset : large | (large_offsets.size() / 8), 4);
    if (object.offset >= large) append_big_endian(large_offsets, object.offset, 8);
  }
  index.append(large_offsets).append(pack_hash);
  index += secure_hash(kind, {index});
  return index;
}

}  // namespace

ObjectId PackBuilder::add(ObjectType type, const std::string& path, const Text& content) {
  auto id = object_id(repository_.hash_kind(), type, content);
  const auto [entry, is_new] = index_by_id_.try_emplace(from_hex(id), objects_.size());
  if (is_new) objects_.push_back({entry->first, type, content, 0, 0});
  if (type == ObjectType::commit) return id;

  const auto [previous, is_first_version] = latest_by_path_.try_emplace(type == ObjectType::tree ? path + '/' : path);
  const auto base = previous->second.object;
  if (is_new && !is_first_version && objects_[base].depth < max_delta_depth) {
    if (auto delta = delta_between(previous->second.content.view(), content.view()); delta.size() < content.size()) {
      objects_.back() = {entry->first, type, Text(std::move(delta)), base, objects_[base].depth + 1};
    }
  }
  previous->second = {content, entry->second};
  return id;
}

void PackBuilder::flush() {
  if (objects_.empty()) return;
  const auto objects = std::exchange(objects_, {});
  index_by_id_.clear();
  latest_by_path_.clear();

  std::vector<std::string_view> data;
  data.reserve(objects.size());
  for (const auto& object : objects) data.push_back(object.data.view());
  Strings compressed(objects.size());
  auto other_half = std::async(std::launch::async, [&] { compress_every_second(data, 1, compressed); });
  compress_every_second(data, 0, compressed);
  other_half.get();

  std::string pack("PACK\0\0\0\2", 8);
  append_big_endian(pack, objects.size(), 4);
  std::vector<PackIndexEntry> index_entries;
  for (const auto& object : objects) {
    const auto offset = pack.size();
    append_object_header(pack, object.depth > 0 ? offset_delta_type : static_cast<unsigned>(object.type),
                         object.data.size());
    if (object.depth > 0) append_base_offset(pack, offset - index_entries[object.base].offset);
    pack += compressed[index_entries.size()];
    index_entries.push_back({object.id, offset, ::libdeflate_crc32(0, &pack[offset], pack.size() - offset)});
  }
  const auto hash = secure_hash(repository_.hash_kind(), {pack});
  pack += hash;

  // git discovers a pack through its index, so the index is written last. If we crash, `git gc` removes the tmp_ files.
  const auto store = [&](std::string_view extension, std::string_view bytes) {
    const auto temporary = fmt::format("{}/pack/tmp_{}_{}", repository_.objects_dir(), extension, to_hex(hash));
    write_file(temporary, bytes, 0444, Flush::now);
    rename_file(temporary, fmt::format("{}/pack/pack-{}.{}", repository_.objects_dir(), to_hex(hash), extension));
  };
  store("pack", pack);
  store("idx", build_pack_index(std::move(index_entries), hash, repository_.hash_kind()));
}

}  // namespace fixwright
