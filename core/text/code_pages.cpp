#include "core/text/code_pages.hpp"

#include <algorithm>
#include <array>
#include <optional>

#include "core/base/strings.hpp"
#include "core/base/unicode.hpp"

namespace fixwright {
namespace {

struct CodePage {
  /// Whether genuine text in this code page is almost never also valid UTF-8. Short Russian words can be.
  bool is_conclusive;
  std::u16string_view upper_half;  ///< The characters for the bytes 0x80 to 0xFF.
};

constexpr std::array code_pages{
    // 437
    CodePage{true,
             u"ÇüéâäàåçêëèïîìÄÅÉæÆôöòûùÿÖÜ¢£¥₧ƒ"
             u"áíóúñÑªº¿⌐¬½¼¡«»░▒▓│┤╡╢╖╕╣║╗╝╜╛┐"
             u"└┴┬├─┼╞╟╚╔╩╦╠═╬╧╨╤╥╙╘╒╓╫╪┘┌█▄▌▐▀"
             u"αßΓπΣσµτΦΘΩδ∞φε∩≡±≥≤⌠⌡÷≈°∙·√ⁿ²■\u00A0"},
    // 850
    CodePage{true,
             u"ÇüéâäàåçêëèïîìÄÅÉæÆôöòûùÿÖÜø£Ø×ƒ"
             u"áíóúñÑªº¿®¬½¼¡«»░▒▓│┤ÁÂÀ©╣║╗╝¢¥┐"
             u"└┴┬├─┼ãÃ╚╔╩╦╠═╬¤ðÐÊËÈıÍÎÏ┘┌█▄¦Ì▀"
             u"ÓßÔÒõÕµþÞÚÛÙýÝ¯´\u00AD±‗¾¶§÷¸°¨·¹³²■\u00A0"},
    // 1252
    CodePage{true,
             u"€\x81"
             u"‚ƒ„…†‡ˆ‰Š‹Œ\x8D"
             u"Ž\x8F"
             u"\x90"
             u"‘’“”•–—˜™š›œ\x9D"
             u"žŸ"
             u"\u00A0¡¢£¤¥¦§¨©ª«¬\u00AD®¯°±²³´µ¶·¸¹º»¼½¾¿"
             u"ÀÁÂÃÄÅÆÇÈÉÊËÌÍÎÏÐÑÒÓÔÕÖ×ØÙÚÛÜÝÞß"
             u"àáâãäåæçèéêëìíîïðñòóôõö÷øùúûüýþÿ"},
    // 852
    CodePage{false,
             u"ÇüéâäůćçłëŐőîŹÄĆÉĹĺôöĽľŚśÖÜŤťŁ×č"
             u"áíóúĄąŽžĘę¬źČş«»░▒▓│┤ÁÂĚŞ╣║╗╝Żż┐"
             u"└┴┬├─┼Ăă╚╔╩╦╠═╬¤đĐĎËďŇÍÎě┘┌█▄ŢŮ▀"
             u"ÓßÔŃńňŠšŔÚŕŰýÝţ´\u00AD˝˛ˇ˘§÷¸°¨˙űŘř■\u00A0"},
    // 1250
    CodePage{false,
             u"€\x81"
             u"‚\x83"
             u"„…†‡\x88"
             u"‰Š‹ŚŤŽŹ\x90"
             u"‘’“”•–—\x98"
             u"™š›śťžź"
             u"\u00A0ˇ˘Ł¤Ą¦§¨©Ş«¬\u00AD®Ż°±˛ł´µ¶·¸ąş»Ľ˝ľż"
             u"ŔÁÂĂÄĹĆÇČÉĘËĚÍÎĎĐŃŇÓÔŐÖ×ŘŮÚŰÜÝŢß"
             u"ŕáâăäĺćçčéęëěíîďđńňóôőö÷řůúűüýţ˙"},
    // 866
    CodePage{false,
             u"АБВГДЕЖЗИЙКЛМНОПРСТУФХЦЧШЩЪЫЬЭЮЯ"
             u"абвгдежзийклмноп░▒▓│┤╡╢╖╕╣║╗╝╜╛┐"
             u"└┴┬├─┼╞╟╚╔╩╦╠═╬╧╨╤╥╙╘╒╓╫╪┘┌█▄▌▐▀"
             u"рстуфхцчшщъыьэюяЁёЄєЇїЎў°∙·√№¤■\u00A0"},
    // 1251
    CodePage{false,
             u"ЂЃ‚ѓ„…†‡€‰Љ‹ЊЌЋЏђ‘’“”•–—\x98"
             u"™љ›њќћџ"
             u"\u00A0ЎўЈ¤Ґ¦§Ё©Є«¬\u00AD®Ї°±Ііґµ¶·ё№є»јЅѕї"
             u"АБВГДЕЖЗИЙКЛМНОПРСТУФХЦЧШЩЪЫЬЭЮЯ"
             u"абвгдежзийклмнопрстуфхцчшщъыьэюя"},
};

/// Encodes `text` in the code page, and returns the bytes if they are valid UTF-8.
std::optional<std::string> original_of(std::string_view text, const CodePage& page) {
  constexpr char32_t first_high = 0x80;
  std::string bytes;
  while (!text.empty()) {
    const auto point = first_code_point(text);
    text.remove_prefix(point.bytes);
    const auto index =
        point.bytes == 4 ? std::u16string_view::npos : page.upper_half.find(static_cast<char16_t>(point.value));
    if (point.value >= first_high && index == std::u16string_view::npos) return std::nullopt;
    bytes += static_cast<char>(point.value < first_high ? point.value : first_high + index);
  }
  return is_utf8(bytes) ? std::optional(std::move(bytes)) : std::nullopt;
}

/// Whether every run of non-ASCII characters in `text` also occurs in `file`.
bool contains_non_ascii_runs(std::string_view file, std::string_view text) {
  const auto is_high = [](char c) { return static_cast<unsigned char>(c) >= 0x80; };
  auto begin = std::find_if(text.begin(), text.end(), is_high);
  while (begin != text.end()) {
    const auto end = std::find_if_not(begin, text.end(), is_high);
    if (!contains(file, {begin, end})) return false;
    begin = std::find_if(end, text.end(), is_high);
  }
  return true;
}

/// Whether the text's only non-ASCII character takes two bytes and is beyond Latin-1. Genuine pairs such as `É”` and
/// `─┐` convert to such a character, so one alone is no evidence of mojibake.
bool is_one_rare_letter(std::string text) {
  std::erase_if(text, [](char c) { return static_cast<unsigned char>(c) < 0x80; });
  return text.size() == 2 && first_code_point(text).value > 0xFF;
}

}  // namespace

bool may_be_garbled(std::string_view text) {
  return !is_ascii(text) &&
         std::ranges::any_of(code_pages, [&](const CodePage& page) { return original_of(text, page).has_value(); });
}

bool is_garbled(std::string_view text, std::string_view file) {
  if (is_ascii(text)) return false;
  constexpr std::string_view lost_character = "\uFFFD";
  if (contains(text, lost_character) && !contains(file, lost_character) && !is_ascii(file)) return true;
  return std::ranges::any_of(code_pages, [&](const CodePage& page) {
    const auto original = original_of(text, page);
    return original && !contains_non_ascii_runs(file, text) &&
           (contains_non_ascii_runs(file, *original) || (page.is_conclusive && !is_one_rare_letter(*original)));
  });
}

}  // namespace fixwright
