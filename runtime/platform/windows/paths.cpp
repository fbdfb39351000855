// Before version 12.3, MinGW's std::filesystem::path takes each byte of a string for a character, though it gives back
// UTF-8. The linker puts this in place of the function that it calls, std::codecvt<wchar_t, char>::do_in.
#include <codecvt>

namespace hunch {

std::codecvt_base::result path_from_utf8(const void* facet, std::mbstate_t& state, const char* from,
                                         const char* from_end, const char*& from_next, wchar_t* to, wchar_t* to_end,
                                         wchar_t*& to_next) asm("__wrap_" HUNCH_WIDENING);

std::codecvt_base::result path_from_utf8(const void* /*facet*/, std::mbstate_t& state, const char* from,
                                         const char* from_end, const char*& from_next, wchar_t* to, wchar_t* to_end,
                                         wchar_t*& to_next) {
  return std::codecvt_utf8_utf16<wchar_t>().in(state, from, from_end, from_next, to, to_end, to_next);
}

}  // namespace hunch
