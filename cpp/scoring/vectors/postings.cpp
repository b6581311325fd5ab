#include "scoring/vectors/postings.hpp"

namespace boun_ti::scoring {

OwnedRows<std::uint16_t> narrowed(const Rows<std::uint32_t>& wide, unsigned bits) {
  std::vector<std::uint8_t> grades;
  for (std::uint32_t impact = 0; impact <= 1u << bits; ++impact) {
    grades.push_back(
        static_cast<std::uint8_t>(std::ranges::lower_bound(kImpactOfGrade, impact) - kImpactOfGrade.begin()));
  }
  OwnedRows<std::uint16_t> narrow;
  narrow.values.reserve(wide.values.size() + wide.values.size() / 4);
  for (std::size_t row = 0; row < wide.size(); ++row) {
    std::uint32_t last = 0;
    TermPostings{{}, wide[row]}.for_each(wide[row].size(), bits, [&](std::uint32_t article, std::uint32_t impact) {
      if (article < last) throw Damaged("a posting is out of order");
      for (; article - last > kLongestGap; last += kLongestGap) narrow.values.push_back(kLongestGap << kGradeBits);
      narrow.values.push_back(static_cast<std::uint16_t>((article - last) << kGradeBits | grades[impact]));
      last = article;
    });
    narrow.end_row();
  }
  return narrow;
}

}  // namespace boun_ti::scoring
