#include "ragged/operations.hpp"

#include <algorithm>
#include <numeric>
#include <stdexcept>

namespace boun_ti::ragged {

void copy_rows(std::span<const std::uint8_t> source, const RowMoves& moves, std::span<std::uint8_t> target) {
  const std::size_t rows = moves.starts.size(), width = moves.width;
  if (moves.lengths.size() != rows || moves.target_starts.size() != rows || width == 0) {
    throw std::invalid_argument("each row needs a start, a length and a target");
  }
  const std::uint64_t source_size = source.size() / width, target_size = target.size() / width;
  for (std::size_t row = 0; row < rows; ++row) {
    const auto from = static_cast<std::uint64_t>(moves.starts[row]);
    const auto length = static_cast<std::uint64_t>(moves.lengths[row]);
    const auto to = static_cast<std::uint64_t>(moves.target_starts[row]);
    if (from > source_size || length > source_size - from || to > target_size || length > target_size - to) {
      throw std::out_of_range("a row's offsets are out of range");
    }
    std::copy_n(source.data() + from * width, length * width, target.data() + to * width);
  }
}

void write_rows(const Offsets& offsets, std::span<std::int64_t> rows) {
  auto next = rows.begin();
  for (std::size_t row = 0; row < offsets.size(); ++row) {
    next = std::fill_n(next, offsets[row].size(), static_cast<std::int64_t>(row));
  }
}

void write_spans(Integers starts, const Offsets& offsets, std::span<std::int64_t> places) {
  for (std::size_t row = 0; row < offsets.size(); ++row) {
    const auto own = places.subspan(offsets[row].begin, offsets[row].size());
    std::iota(own.begin(), own.end(), static_cast<std::uint64_t>(checked(starts, row)));
  }
}

std::vector<std::int64_t> run_offsets(Integers keys) {
  std::vector<std::int64_t> offsets{0};
  for (std::size_t end = 1; end <= keys.size(); ++end) {
    if (end == keys.size() || keys[end] != keys[end - 1]) offsets.push_back(static_cast<std::int64_t>(end));
  }
  return offsets;
}

}  // namespace boun_ti::ragged
