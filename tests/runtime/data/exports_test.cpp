// Files as programs export them, and those that nest their rows.
#include "runtime/data/dataset/binding.hpp"
#include "runtime/data/output/matlab_writer.hpp"
#include "tests/runtime/data/made_files.hpp"
#include "tests/runtime/data/support.hpp"
#include "tests/support/zip.hpp"

namespace hunch::test {
namespace {

/// For a model that reads x on each row.
Dataset nested(const std::string& bytes, const DataOptions& options = {}) {
  return {{parse_table(bytes, "t.mat", {.sheet = options.sheet, .per_row = {"x"}})}, options};
}

}  // namespace

TEST_CASE("names below rows of types and levels are the header") {
  CHECK(
      read_as("STRING\tINTEGER\tINTEGER\rEXPNAME\tVARIABLE\tVARIABLE\r1\t2\t2\rName\ta\tb\rtask\t0\t1\rtask\t1\t1\r") ==
      "Name|a|b / task|0|1 / task|1|1");
}

TEST_CASE("a separator within quotes separates nothing") {
  CHECK(read_as("\"a\",\"b (c; d)\"\n1,\"e; f\"\n2,\"g; h\"\n") == "a|b (c; d) / 1|e; f / 2|g; h");
}

TEST_CASE("HDDM's and Gorilla's columns name subjects where a file holds several") {
  const std::string header = GENERATE("subj_idx", "Participant Private ID", "Participant.Public.ID");
  CHECK(cells_by_subject(dataset_of(header + ",x\n0,1\n1,2\n")) == "0: 1; 1: 2");
  CHECK(cells_by_subject(dataset_of(header + ",x\n0,1\n0,2\n")) == "t: 1 2");
}

TEST_CASE("a last row with no subject is left out, unless a cell of it is read") {
  const std::string trials = "x,y,thanks,participant\n1,2,,017\n";
  const Dataset data = dataset_of(trials + ",,93.2,\n");
  CHECK(cells_by_subject(data) == "017: 1");
  CHECK_THAT(data.describe(), ContainsSubstring("t.csv:3: this last row has no subject"));
  CHECK_THROWS_WITH(cells_by_subject(dataset_of(trials + "5,,,\n")),
                    ContainsSubstring("t.csv:3: the subject is missing"));
  CHECK_THROWS_WITH(dataset_of(trials + "1,2,,018\n,,93.2,\n"), ContainsSubstring("t.csv:4: the subject is missing"));
}

TEST_CASE("a list of one item is that item") {
  const ModelInfo model{.inputs = {{.name = "rt", .columns = {"rt"}, .read = true},
                                   {.name = "key", .columns = {"key"}, .levels = {{"left", "right"}}, .read = true}}};
  const Binding binding(dataset_of("rt,key\n[0.5],['right']\n[2],['f']\n", {.recode = {"key:f=left"}}), model);
  CHECK(*binding.owned(0).columns()[0] == std::vector{0.5, 2.0});
  CHECK(*binding.owned(0).columns()[1] == std::vector{1.0, 0.0});
  CHECK_THROWS_WITH(Binding(dataset_of("rt,key\n\"[0.5, 1]\",left\n"), model), ContainsSubstring("several values"));
}

TEST_CASE("JSON is read as pandas and JATOS save it") {
  const std::string saved =
      GENERATE(as<std::string>{}, R"({"s":{"9":1.10,"10":1.1},"x":{"9":5,"10":[6]}})",
               R"({"columns":["s","x"],"index":[0,1],"data":[[1.10,5],[1.1,6]]})",
               R"([{"s":1.10,"x":5}][{"s":1.1,"x":6}])", "{\n\"s\":1.10,\"x\":5}{\"s\":1.1,\n\"x\":6}");
  CHECK(read_as(saved) == "s|x / 1.10|5 / 1.1|6");
}

TEST_CASE("a frame whose index is out of order keeps the file's, with a note") {
  const Dataset data = dataset_of(R"({"x":{"10":5,"2":6}})");
  CHECK(cells_by_subject(data) == "t: 5 6");
  CHECK_THAT(data.describe(), ContainsSubstring("not that of their index"));
}

TEST_CASE("an index or keys that may name the subjects are kept") {
  const std::string split = R"({"columns":["x"],"index":["a","a","b"],"data":[[1],[2],[3]]})";
  CHECK(cells_by_subject(dataset_of(split, {.subject = {"index"}})) == "a: 1 2; b: 3");
  CHECK_THAT(dataset_of(split).describe(), ContainsSubstring("--subject index"));
  CHECK(read_as(R"({"columns":["x"],"index":[["a",1],["b",1]],"data":[[1],[2]]})") ==
        "x|index.1|index.2 / 1|a|1 / 2|b|1");
  CHECK(cells_by_subject(nested(R"({"0":{"subject":"a","x":1},"1":{"subject":"a","x":2}})")) == "a: 1 2");
  const std::string keyed = R"({"a":{"x":[1,2]},"b":{"x":[3,4]}})";
  CHECK(cells_by_subject(nested(keyed)) == "t_1: 1 2; t_2: 3 4");
  CHECK(cells_by_subject(nested(keyed, {.subject = {"index"}})) == "a: 1 2; b: 3 4");
  CHECK_THAT(dataset_of(R"([{"x":1},{"x":2}] [{"x":3},{"x":4}])").describe(), ContainsSubstring("2 lists of rows"));
}

TEST_CASE("a hint does not lead to one of many columns, or to leaving most rows out") {
  CHECK_THROWS_WITH(dataset_of("x.1,x.2,x.3\n1,2,3\n").require("x"),
                    ContainsSubstring("one below") && !ContainsSubstring("did you mean"));
  CHECK_THROWS_WITH(dataset_of("subject,x\na,\n,1\n,2\n,3\nb,4\n"), ContainsSubstring("most rows lack it"));
}

TEST_CASE("JSON's rows are where the model's columns are") {
  const std::string people =
      R"({"data":[{"x":1},{"x":2}],"who":{"id":7}} {"data":[]} {"who":{"id":8},"data":[{"x":3}]})";
  CHECK(cells_by_subject(nested(people, {.subject = {"who.id"}})) == "7: 1 2; 8: 3");
  CHECK(cells_by_subject(nested(people)) == "t_1: 1 2; t_2: 3");
  CHECK_THAT(nested(people).describe(), ContainsSubstring("1 record with no 'x' left out"));
  CHECK(cells_by_subject(nested(R"([{"subject":"a","x":[1,2]},{"subject":"b","x":[3,4]}])")) == "a: 1 2; b: 3 4");
  CHECK(cells_by_subject(nested(R"({"x":1,"data":[{"x":8},{"x":9}]} {"x":2,"data":[{"x":7}]})")) == "t: 1 2");
}

TEST_CASE("a MATLAB file may have an element for each subject") {
  const MatArray first = mat_numbers({1, 2});
  const MatArray second = mat_numbers({3, 4, 5});
  const MatArray structs = mat_structs({"x"}, {first, second});
  for (const std::string& saved : {structs.named("data"), mat_cells({first, second}).named("x"),
                                   mat_cells({mat_structs({"x"}, {first}), mat_structs({"x"}, {second})}).named("data"),
                                   structs.named("data") + mat_numbers({2}).named("subject")}) {
    CHECK(cells_by_subject(nested(make_mat(saved))) == "t_1: 1 2; t_2: 3 4 5");
  }
  CHECK(cells_by_subject(nested(make_mat(structs.named("data") + mat_numbers({7, 8}).named("subject")))) ==
        "7: 1 2; 8: 3 4 5");
  CHECK(cells_by_subject(nested(make_mat(structs.named("data") + second.named("x")), {.sheet = "data"})) ==
        "t_1: 1 2; t_2: 3 4 5");

  const Dataset uneven = nested(
      make_mat(mat_structs({"subject", "x", "y"}, {mat_text({"a"}), first, first, mat_text({"b"}), second, first})
                   .named("data")));
  CHECK(cells_by_subject(uneven) == "a: 1 2; b: 3 4 5");
  CHECK_THROWS_WITH(uneven.require("y"), ContainsSubstring("in element 2, 'data.y' has 2 values, where there are 3"));
}

TEST_CASE("elements with one value of the model's column are trials") {
  const MatArray path = mat_numbers({7, 8, 9});
  CHECK(cells_by_subject(nested(
            make_mat(mat_structs({"x", "path"}, {mat_numbers({1}), path, mat_numbers({2}), path}).named("trials")))) ==
        "t: 1 2");
  CHECK(cells_by_subject(
            nested(make_mat(mat_cells({mat_structs({"x"}, {mat_numbers({1})}), mat_structs({"x"}, {mat_numbers({2})})})
                                .named("trials")))) == "t: 1 2");
}

TEST_CASE("a MATLAB object is no missing value, and no subject's name") {
  const auto with_objects = [](const std::string& field, const MatArray& x) {
    return make_mat(mat_structs({"x", field}, {x, mat_string_object(), x, mat_string_object()}).named("trials"));
  };
  const MatArray x = GENERATE(mat_numbers({1}), mat_numbers({1, 2}));
  const Dataset data = nested(with_objects("picture", x));
  CHECK(data.numbers(0, data.require("x")).at(0) == 1);
  CHECK_THROWS_WITH(data.require("picture"), ContainsSubstring("'picture' holds a string"));
  CHECK_THROWS_WITH(nested(with_objects("subject", x)), ContainsSubstring("'subject' holds a string"));
}

TEST_CASE("a char matrix of Octave's has a text on each row") {
  const std::string saved =
      mat_text({"Zoë1", "Zoë1", "Zoë2", "Zoë2"}).named("subject") + mat_numbers({1, 2, 3, 4}).named("x");
  CHECK(cells_by_subject(nested(make_mat(saved))) == "Zoë1: 1 2; Zoë2: 3 4");
}

TEST_CASE("a column too large for MATLAB is refused as it grows") {
  MatlabWriter writer({"name"}, 128 + 3 * 64);
  writer.append(MatlabWriter::text_cell("a") + MatlabWriter::number_cell(1));
  CHECK_THROWS_WITH(writer.append(MatlabWriter::text_cell("b")), ContainsSubstring("limit of 2 GB"));
}

TEST_CASE("a workbook is found by its relationships, and inline text counts once") {
  const std::string book =
      make_zip({{"_rels/.rels", R"(<r><r Type="/officeDocument" Target="/b/main.xml"/></r>)"},
                {"b/main.xml", R"(<w><sheet name="One" r:id="a"/></w>)"},
                {"b/_rels/main.xml.rels", R"(<r><r Id="a" Type="/worksheet" Target="../s/a"/></r>)"},
                {"s/a", R"(<s><row><c t="inlineStr"><is><t>x</t></is><v>x</v></c></row>)"
                        R"(<row><c t="inlineStr"><v>84</v><is><t>8</t><t>4</t></is></c></row></s>)"}});
  CHECK(read_as(book) == "x / 84");
}

}  // namespace hunch::test
