hunch_tests(reference hunch_build hunch_check Boost::headers)
