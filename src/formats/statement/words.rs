//! The few words that a statement gets from us and not from its author, in each language.

#[derive(Clone, Copy)]
pub struct Words {
    /// What TeX and Polygon call the language.
    pub language: &'static str,
    pub problem: &'static str,
    pub problems: &'static str,
    pub time_limit: &'static str,
    pub memory_limit: &'static str,
    pub input: &'static str,
    pub output: &'static str,
    pub interaction: &'static str,
    pub scoring: &'static str,
    pub notes: &'static str,
    pub sample_input: &'static str,
    pub sample_output: &'static str,
    pub sample_interaction: &'static str,
    pub read: &'static str,
    pub write: &'static str,
    pub pass: &'static str,
    pub figure: &'static str,
    pub table: &'static str,
    pub page: &'static str,
}

/// A line for each language: its code, and then the fields of `Words` in order.
const TABLE: &str = "\
en|english|Problem|Problems|Time limit|Memory limit|Input|Output|Interaction|Scoring|Notes|Sample input|Sample output|Sample interaction|Read|Write|Pass|Figure|Table|Page
de|german|Aufgabe|Aufgaben|Zeitlimit|Speicherlimit|Eingabe|Ausgabe|Interaktion|Bewertung|Hinweise|Beispieleingabe|Beispielausgabe|Beispielinteraktion|Lesen|Schreiben|Durchlauf|Abbildung|Tabelle|Seite
es|spanish|Problema|Problemas|Límite de tiempo|Límite de memoria|Entrada|Salida|Interacción|Puntuación|Notas|Ejemplo de entrada|Ejemplo de salida|Ejemplo de interacción|Lectura|Escritura|Pasada|Figura|Tabla|Página
fr|french|Problème|Problèmes|Limite de temps|Limite de mémoire|Entrée|Sortie|Interaction|Barème|Remarques|Exemple d’entrée|Exemple de sortie|Exemple d’interaction|Lecture|Écriture|Passe|Figure|Tableau|Page
it|italian|Problema|Problemi|Limite di tempo|Limite di memoria|Input|Output|Interazione|Punteggio|Note|Input di esempio|Output di esempio|Interazione di esempio|Lettura|Scrittura|Esecuzione|Figura|Tabella|Pagina
nl|dutch|Opgave|Opgaven|Tijdslimiet|Geheugenlimiet|Invoer|Uitvoer|Interactie|Puntentelling|Opmerkingen|Voorbeeldinvoer|Voorbeelduitvoer|Voorbeeldinteractie|Lezen|Schrijven|Ronde|Figuur|Tabel|Pagina
pl|polish|Zadanie|Zadania|Limit czasu|Limit pamięci|Wejście|Wyjście|Interakcja|Ocenianie|Uwagi|Przykładowe wejście|Przykładowe wyjście|Przykładowa interakcja|Odczyt|Zapis|Przebieg|Rysunek|Tabela|Strona
pt|portuguese|Problema|Problemas|Limite de tempo|Limite de memória|Entrada|Saída|Interação|Pontuação|Notas|Exemplo de entrada|Exemplo de saída|Exemplo de interação|Leitura|Escrita|Execução|Figura|Tabela|Página
ru|russian|Задача|Задачи|Ограничение по времени|Ограничение по памяти|Входные данные|Выходные данные|Протокол взаимодействия|Система оценки|Примечание|Пример ввода|Пример вывода|Пример взаимодействия|Ввод|Вывод|Запуск|Рисунок|Таблица|Страница
sv|swedish|Problem|Problem|Tidsgräns|Minnesgräns|Indata|Utdata|Interaktion|Poängsättning|Anmärkningar|Exempelindata|Exempelutdata|Exempelinteraktion|Läs|Skriv|Körning|Figur|Tabell|Sida
uk|ukrainian|Задача|Задачі|Обмеження часу|Обмеження пам’яті|Вхідні дані|Вихідні дані|Протокол взаємодії|Оцінювання|Примітка|Приклад вводу|Приклад виводу|Приклад взаємодії|Ввід|Вивід|Запуск|Рисунок|Таблиця|Сторінка
zh|chinese|题目|题目列表|时间限制|内存限制|输入|输出|交互|评分|说明|样例输入|样例输出|样例交互|读入|输出|运行|图|表|页";

fn rows() -> impl Iterator<Item = (&'static str, Words)> {
    TABLE.lines().map(|line| {
        let mut words = line.split('|');
        let mut next = || words.next().unwrap_or_default();
        let code = next();
        let words = Words {
            language: next(),
            problem: next(),
            problems: next(),
            time_limit: next(),
            memory_limit: next(),
            input: next(),
            output: next(),
            interaction: next(),
            scoring: next(),
            notes: next(),
            sample_input: next(),
            sample_output: next(),
            sample_interaction: next(),
            read: next(),
            write: next(),
            pass: next(),
            figure: next(),
            table: next(),
            page: next(),
        };
        (code, words)
    })
}

impl Words {
    /// `pt-BR` gets those of `pt`.
    pub fn of(language: &str) -> Option<Self> {
        rows().find(|(code, _)| language.split('-').next() == Some(code)).map(|(_, words)| words)
    }
}

impl Default for Words {
    fn default() -> Self {
        rows().next().map(|(_, english)| english).expect("the table starts with English")
    }
}

/// Of a language that is given by its code or by its English name.
pub fn language_code(given: &str) -> String {
    let named = rows().find(|(_, words)| words.language.eq_ignore_ascii_case(given));
    named.map_or(given, |(code, _)| code).to_owned()
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_language_has_every_word() {
        assert!(super::TABLE.lines().all(|line| line.split('|').count() == 20));
        assert_eq!(super::Words::of("pt-BR").unwrap().page, "Página");
        assert_eq!(["Russian", "fi"].map(super::language_code), ["ru", "fi"]);
    }
}
