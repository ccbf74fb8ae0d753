// Files of conversations, preferences and labelled texts.
#include <fmt/format.h>

#include "clearhead/formats/dialogues.hpp"
#include "clearhead/formats/labelled.hpp"
#include "support/support.hpp"

using namespace clearhead;

namespace {

Dialogues chats(const std::string& text) {
    return split_dialogues(text, "f", Answers::one);
}
Dialogues preferences(const std::string& text) {
    return split_dialogues(text, "f", Answers::chosen_and_rejected);
}

}  // namespace

TEST_CASE("every form of a conversation gives the same turns", "[records]") {
    const std::string text = GENERATE(
        R"({"messages": [{"role": "user", "content": "Add\n\n2, 2"}, {"role": "assistant", "content": "4"}]})",
        R"([{"id": 1, "instruction": "Add", "input": "2, 2", "output": "4", "chosen": "5"}])",
        R"({"instruction": "Add\n\n2, 2", "input": "", "output": 4})",
        R"({"instruction": "Add", "context": "2, 2", "response": "4", "system": null})",
        "\n{\"completion\": \"4\", \"prompt\": \"Add\\n\\n2, 2\"}\n\n",
        "Answer,Question\n4,\"Add\n\n2, 2\"\n", "id\tinstruction\tinput\toutput\n7\tAdd\t2, 2\t4\n",
        "\"Add\n\n2, 2\"\t4\n");
    CAPTURE(text);
    const Dialogues read = chats(text);
    REQUIRE(read.size() == 1);
    CHECK(read[0].messages == Conversation{{"user", "Add\n\n2, 2"}, {"assistant", "4"}});
}

TEST_CASE("every form of a preference gives the same pair", "[records]") {
    const std::string question = R"({"role": "user", "content": "Hi"})";
    const std::string good = R"({"role": "assistant", "content": "Hello"})";
    const std::string bad = R"({"role": "assistant", "content": "No"})";
    for (
        const std::string& text : Lines{
            R"({"prompt": "Hi", "chosen": "Hello", "rejected": "No"})",
            R"({"instruction": "Hi", "input": "", "output": "x", "chosen": "Hello", "rejected": "No"})",
            fmt::format(R"({{"prompt": [{}], "chosen": [{}], "rejected": [{}]}})", question, good,
                        bad),
            fmt::format(R"({{"prompt": "Hi", "chosen": [{0}, {1}], "rejected": [{0}, {2}]}})",
                        question, good, bad),
            "rejected\tprompt\tchosen\nNo\tHi\tHello\n"}) {
        CAPTURE(text);
        CHECK(preferences(text).at(0).messages ==
              Conversation{{"user", "Hi"}, {"assistant", "Hello"}});
        CHECK(preferences(text).at(0).rejected == "No");
    }
    CHECK_THROWS_WITH(preferences(R"({"prompt": "Hi", "chosen": "Hello"})"),
                      ContainsSubstring("line 1: the record has no \"rejected\""));
}

TEST_CASE("a bad conversation is refused with its line", "[records]") {
    const auto [record, cause] = GENERATE(table<std::string, std::string>(
        {{R"({"prompt": "a"})", "does not end with an answer"},
         {R"({"output": "a"})", "has no question"},
         {R"({"prompt": "a", "completion": " "})", "the assistant's text is empty"},
         {R"({"prompt": {"a": 1}, "completion": "b"})", "\"prompt\" must be text"},
         {R"({"messages": [{"role": "tool", "content": "a"}]})", "not 'tool'"},
         {R"({"messages": ["a"]})", "needs a \"role\""},
         {R"({"prompt": "a" "completion": "b"})", "not valid JSON"},
         {R"("a")", "must be a JSON object"},
         {"{\"a\": " + std::string(100000, '['), "too many levels"}}));
    const std::string good = R"({"prompt": "a", "completion": "b"})";
    CAPTURE(cause);
    CHECK_THROWS_WITH(chats(good + "\n\n" + record + "\n"),
                      ContainsSubstring("f, line 3") && ContainsSubstring(cause));
    CHECK_THROWS_WITH(chats("[\n" + good + ",\n\n" + record + "]"),
                      ContainsSubstring("f, line 4") && ContainsSubstring(cause));
}

TEST_CASE("a table of conversations with a cell too few or too many is refused", "[records]") {
    CHECK_THROWS_WITH(chats("Hi there\tb\nc\n"),
                      ContainsSubstring("line 2: the assistant's text is empty"));
    CHECK_THROWS_WITH(chats("Hi there\tb\nc\td\te\n"),
                      ContainsSubstring("line 2: there are more than two columns"));
    CHECK(split_dialogues("Hi\tb\tc\n", "f", Answers::one, {.columns = {3, 1}})
              .at(0)
              .messages.at(0)
              .text == "c");
}

TEST_CASE("a table of preferences is told which header it needs", "[records]") {
    CHECK_THROWS_WITH(split_dialogues("q,a,b\nhi,yes,no\n", "f", Answers::chosen_and_rejected),
                      ContainsSubstring("prompt, chosen and rejected"));
}

TEST_CASE("labels are found in either order, with or without a header or ids", "[records]") {
    const std::string text = GENERATE(
        "1\tIt is good\n0\tbad\n1\tso fine\n0\tnot good\n",
        "It is good,1\nbad,0\n\nso fine, 1 \nnot good,0\n",
        "v1,v2,,\n1,It is good,,\n0,bad,,\n1,so fine,,\n0,not good,,\n",
        "Reviews in May,\n,\ntext,label\nIt is good,1\nbad,0\nso fine,1\nnot good,0\n",
        "id;words;stars\n5;It is good;1\n6;bad;0\n7;so fine;1\n8;not good;0\n",
        "Label\tlang\tText\n1\ten\tIt is good\n0\tde\tbad\n1\ten\tso fine\n0\tde\tnot good\n",
        R"({"label": 1, "text": "It is good"}
           {"text": "bad", "label": 0}
           {"text": "so fine", "label": "1"}
           {"text": "not good", "label": 0, "tags": []})");
    CAPTURE(text);
    const Corpus read = split_labelled(text, "f").corpus;
    CHECK(read.source == Lines{"It is good", "bad", "so fine", "not good"});
    CHECK(read.target == Lines{"1", "0", "1", "0"});
}

TEST_CASE("a bad or ambiguous file of labels is refused", "[records]") {
    const std::string good = "spam\ta b\nham\tc d\nspam\te f\nham\tg h\nham\ti j\n";
    const auto refusal = [](const std::string& text, const std::string& cause) {
        CHECK_THROWS_WITH(split_labelled(text, "f"), ContainsSubstring(cause));
    };
    refusal(good + "\tk l\n", "line 6: the label is missing");
    refusal(good + "ham\n", "line 6: the text is missing");
    refusal(good + "ham\tk\tl\n", "line 6: there are more cells");
    refusal(good + "Spam\tk l\n", "line 6: the label 'Spam' was 'spam'");
    refusal(good + "ｓｐａｍ\tk l\n", "line 6: the label 'ｓｐａｍ' was 'spam'");
    refusal(good + "spam.\tk l\n", "line 6: the label 'spam.' was 'spam'");
    refusal("a b\tc d\ne f\tg h\ni j\tk l\nm n\to p\n", "no column could hold the labels");
    const std::string two = "x\tp\ta b\ny\tq\tc d\nx\tq\te f\ny\tp\tg h\n";
    refusal(two, "more than one column could hold the labels");
    CHECK(split_labelled(two, "f", {.columns = {3, 2}}).corpus.target == Lines{"p", "q", "q", "p"});
}
