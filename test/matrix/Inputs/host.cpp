// The program round a test that is built as a shared library.

int gate(int count, char **words);

int main(int count, char **words) { return gate(count, words); }
