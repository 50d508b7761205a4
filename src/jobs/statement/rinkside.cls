% Statements and booklets. It needs XeLaTeX, and takes the commands of Kattis, BAPCtools and Polygon.
\NeedsTeXFormat{LaTeX2e}
\ProvidesClass{rinkside}
\DeclareOption*{\PassOptionsToClass{\CurrentOption}{article}}
\ProcessOptions
\LoadClass[11pt]{article}
\RequirePackage[hmargin=23mm,top=22mm,bottom=27mm,footskip=12mm]{geometry}
\RequirePackage{amsmath,amssymb}
\RequirePackage[no-math]{fontspec}
\RequirePackage[table]{xcolor}
\RequirePackage[normalem]{ulem}
\RequirePackage[font=small,labelfont=bf]{caption}
\RequirePackage{array,booktabs,enumitem,fancyvrb,float,graphicx,listings,longtable,multicol,multirow}
\RequirePackage{subcaption,tabularx,verbatim,wrapfig,xspace}
\RequirePackage[hidelinks,bookmarks=false,pdfpagelabels=false]{hyperref}
\AtEndDocument{\special{pdf:docinfo << /Creator (Rinkside statement) >>}}
\AtBeginDocument{\special{pdf:docinfo << /Creator (Rinkside statement) >>}}

\newcommand\wantpackage[2]{\@ifpackageloaded{#2}{}{%
  \IfFileExists{#2.sty}{\usepackage[#1]{#2}}{\typeout{Rinkside lacks the package #2;}}}}
\AddToHook{begindocument/end}{%
  \renewcommand\usepackage[2][]{}\renewcommand\documentclass[2][]{}}

% Fonts. CMU is Latin Modern's design with Cyrillic and Greek. Other characters come from the first
% of the fallback fonts that has them.
\IfFontExistsTF{CMU Serif}{%
  \setmainfont{CMU Serif}\setsansfont{CMU Sans Serif}\setmonofont{CMU Typewriter Text}}{}
\def\rs@fallbacks{[latinmodern-math.otf],DejaVu Sans,Noto Serif CJK SC,Noto Sans CJK SC,%
  WenQuanYi Micro Hei,Droid Sans Fallback,Noto Sans,Noto Sans Symbols2,Noto Emoji}
\def\rs@findfont#1{%
  \@for\rs@name:=\rs@fallbacks\do{\@ifundefined{rs@font#1}{%
    \@ifundefined{rs@loaded\rs@name}{{\suppressfontnotfounderror=1
      \global\expandafter\font\csname rs@loaded\rs@name\endcsname="\rs@name" }}{}%
    \expandafter\let\expandafter\rs@font\csname rs@loaded\rs@name\endcsname
    \ifx\rs@font\nullfont\else\iffontchar\rs@font#1
      \expandafter\xdef\csname rs@font#1\endcsname{\rs@name}\fi\fi}{}}}
\def\rs@glyph#1{\iffontchar\font#1 \char#1 \else
  {\rs@findfont{#1}\@ifundefined{rs@font#1}{}{%
    \font\rs@font="\csname rs@font#1\endcsname" at \f@size pt \rs@font}\char#1 }\fi}
\def\rs@activate#1#2{\catcode#1=\active
  \begingroup\lccode`\~=#1 \lowercase{\endgroup
    \protected\def~}{\ifmmode\text{\rs@glyph{#1}}\else\leavevmode#2\rs@glyph{#1}\fi}}
\newcommand\provideletter[1]{\normalfont\iffontchar\font#1 \else\rs@activate{#1}{}\fi}
\newcommand\providesign[1]{\rs@activate{#1}{}}
\newcommand\provideideograph[1]{\rs@activate{#1}{\hskip\z@\@plus.1em\relax}}

% A language with no patterns is not hyphenated.
\newcommand\setwords[8]{%
  \def\rs@input{#2}\def\rs@output{#3}\def\rs@interaction{#4}\def\rs@scoring{#5}\def\rs@notes{#6}%
  \def\figurename{#7}\def\tablename{#8}%
  \AtBeginDocument{\@ifundefined{l@#1}{\hyphenpenalty\@M}{\language\csname l@#1\endcsname}}}

% Text.
\setlength\parindent{0pt}
\setlength\parskip{6pt plus 1pt}
\setlength\emergencystretch{3em}
\setlength\columnsep{16pt}
\setlength\intextsep{6pt}
\linespread{1.04}
\frenchspacing
\raggedbottom
\clubpenalty\@M
\widowpenalty\@M
\setcounter{secnumdepth}{0}
\setlist{topsep=0pt,itemsep=2pt,parsep=0pt,leftmargin=1.6em,before=\rs@clearside}
\lstset{basicstyle=\ttfamily\small,columns=fullflexible,keepspaces,breaklines}
\renewcommand\section{\rs@clearside
  \@startsection{section}{1}{\z@}{-8pt plus -2pt}{1pt}{\large\sffamily\bfseries}}
\renewcommand\subsection{\rs@clearside
  \@startsection{subsection}{2}{\z@}{-6pt plus -2pt}{1pt}{\sffamily\bfseries}}

% Moves below a picture that stands beside the text, since lists and boxes would run into it.
\def\rs@clearside{\par\ifnum\c@WF@wrappedlines>\@ne
  \vspace{\dimexpr\baselineskip*\numexpr\c@WF@wrappedlines-1\relax\relax}\fi\WFclear}

\def\rs@badge#1{\if\relax\detokenize{#1}\relax\else
  {\definecolor{badge}{HTML}{#1}\fboxsep\z@\fboxrule.3pt
   \fbox{\textcolor{badge}{\rule{.66em}{.66em}}}}\hskip.45em\fi}
\newcommand\fact[2]{\mbox{#1: #2}\qquad}
% Label, colour, title, facts.
\newcommand\problemheading[4]{{\sffamily\raggedright\parskip\z@
  \if\relax\detokenize{#1}\relax\else{\large\bfseries\rs@badge{#2}#1\par}\vskip4pt\fi
  {\LARGE\bfseries#3\par}\vskip7pt
  {\small#4\par}\vskip5pt\hrule\vskip8pt}}

% Samples. Each is shown once: where the statement asks for it, or else at the end.
\newcount\rs@samples
\newcount\rs@row
\newdimen\rs@half
\rs@half=\dimexpr(\textwidth-1.2pt)/2\relax
\newcommand\definesample[2]{\rs@samples=#1 \expandafter\long\expandafter\def\csname rs@sample#1\endcsname{#2}}
\newcommand\showsample[1]{\rs@clearside\csname rs@sample#1\endcsname
  \global\expandafter\let\csname rs@sample#1\endcsname\relax}
\def\rs@show#1#2{\ifnum#1>\rs@samples\expandafter\@gobble\else\expandafter\@firstofone\fi
  {\@ifundefined{rs@sample#1}{\rs@after{#1}{#2}}{\showsample{#1}#2{#1}{#2}}}}
\def\rs@after#1{\expandafter\rs@show\expandafter{\the\numexpr#1+1}}
% A statement hides samples by putting them into a box that it never uses.
\def\rs@vertical#1{\ifnum0\ifhmode\ifinner1\fi\fi=1 \vbox{#1}\else#1\fi}
\newcommand\nextsample{\rs@vertical{\rs@show{1}{\@gobbletwo}}}
\newcommand\remainingsamples{\rs@vertical{\rs@show{1}{\rs@after}}}
\newcommand\goeson{\,\textcolor{gray}{$\hookleftarrow$}}
\def\rs@cell#1#2{\hbox to#1{\hskip5pt#2\hss}\vrule}
% A short sample stays on one page.
\def\rs@line#1{\global\advance\rs@row\@ne\penalty\ifnum\rs@row<16 \@M\else 50 \fi
  \nointerlineskip\hbox{\small\ttfamily\vrule\strut#1}}
\def\rs@top#1{\par\penalty-100\vskip11pt\hbox{\small\sffamily\bfseries\strut#1}\nobreak\vskip1pt
  \hrule width\textwidth\global\rs@row\z@}
\def\rs@pad#1{\nobreak\nointerlineskip\hbox{\vrule height3pt#1}}
\def\rs@pair#1#2{\rs@cell\rs@half{#1}\rs@cell\rs@half{#2}}
\def\rs@wide#1{\rs@cell{\dimexpr\textwidth-.8pt\relax}{#1}}
\newcommand\pairtop[2]{\rs@top{\hbox to\rs@half{#1\hss}#2}\rs@pad{\rs@pair{}{}}}
\newcommand\pairrow[2]{\rs@line{\rs@pair{#1}{#2}}}
\newcommand\pairbottom{\rs@pad{\rs@pair{}{}}\nobreak\hrule width\textwidth\vskip4pt}
\newcommand\widetop[1]{\rs@top{#1}\rs@pad{\rs@wide{}}}
\newcommand\widerow[1]{\rs@line{\rs@wide{#1}}}
\newcommand\widebottom{\rs@pad{\rs@wide{}}\nobreak\hrule width\textwidth\vskip4pt}

% Kattis and BAPCtools. The heading is ours, and a caption's own spacing was for another layout.
\newcommand\problemname[1]{}
\newcommand\problemlabel[2]{\@namedef{r@problem:#1}{{#2}{}{}{}{}}}
\newcommand\illustration[4][]{\par\ifdim#2pt>.6pt
    \begin{center}\rs@illustration{#2\textwidth}{#3}{#4}\end{center}%
  \else\rs@clearside
    \begin{wrapfigure}{r}{#2\textwidth}\vskip-\intextsep\rs@illustration{\linewidth}{#3}{#4}\end{wrapfigure}%
  \fi\ignorespaces}
\long\def\rs@illustration#1#2#3{\centering\parskip2pt
  \includegraphics[width=#1,height=.4\textheight,keepaspectratio]{#2}\par
  {\def\vspace{\@ifstar\@gobble\@gobble}\scriptsize#3\par}}
\newenvironment{Input}{\section*{\rs@input}}{}
\newenvironment{Output}{\section*{\rs@output}}{}
\newenvironment{Interaction}{\section*{\rs@interaction}}{}
\newenvironment{afterSample}{\remainingsamples}{}

% Polygon.
\newenvironment{problem}[5]{}{}
\newenvironment{example}{}{}
\newenvironment{shortitems}{\begin{itemize}}{\end{itemize}}
\newenvironment{shortnums}{\begin{enumerate}}{\end{enumerate}}
\newcommand\InputFile{\section*{\rs@input}}
\newcommand\OutputFile{\section*{\rs@output}}
\newcommand\Scoring{\section*{\rs@scoring}}
\newcommand\Note{\section*{\rs@notes}}
\let\Notes\Note \let\Explanation\Note \let\Explanations\Note
\let\Example\remainingsamples \let\Examples\remainingsamples
\newcommand\exmp[2]{}
\newcommand\exmpfile[2]{}
\AtBeginDocument{\renewcommand\t[1]{\texttt{#1}}}

% A statement may define these itself, or ask for a package that does.
\def\rs@provide#1{\ifdefined#1\expandafter\rs@skip\else\expandafter\rs@define\fi#1}
\def\rs@skip#1#2#{\@gobble}
\def\rs@define#1{\g@addto@macro\rs@provided{#1}\def#1}
\def\rs@provided{}
\def\rs@units{\def\cm{cm}\def\mm{mm}\def\km{km}\def\metre{m}\def\meter{m}\def\kilo{k}\def\centi{c}%
  \def\milli{m}\def\second{s}\def\gram{g}\def\kg{kg}\def\percent{\%}}
\AtBeginDocument{%
  \rs@provide\lt{<}\rs@provide\gt{>}\rs@provide\enquote#1{“#1”}\rs@provide\og{«~}\rs@provide\fg{~»}%
  \rs@provide\num#1{#1}\rs@provide\numprint#1{#1}\rs@provide\si#1{\text{\rs@units#1}}%
  \rs@provide\SI#1#2{#1\,\si{#2}}\rs@provide\qty#1#2{#1\,\si{#2}}%
  \rs@provide\epigraph#1#2{\begin{flushright}\parbox{.6\textwidth}{\small\emph{#1}\par\hfill#2}\end{flushright}}%
  \let\rs@ifdefinable\@@ifdefinable
  \long\def\@@ifdefinable#1{\expandafter\in@\expandafter#1\expandafter{\rs@provided}%
    \ifin@\let#1\relax\fi\rs@ifdefinable#1}%
  \let\@ifdefinable\@@ifdefinable}

% The booklet.
\newif\iftwosided
\def\ps@booklet{\let\@oddhead\@empty
  \def\@oddfoot{\vbox{\hrule\vskip5pt\hbox to\textwidth{\small\sffamily
    \parbox[t]{.9\textwidth}{\raggedright\rs@contest\ifx\rs@problem\@empty\else\enspace\textperiodcentered\enspace\rs@problem\fi}%
    \hfill\bfseries\thepage}}}}
% Title, subtitle, date.
\newcommand\cover[3]{\gdef\rs@contest{#1}\thispagestyle{empty}\sffamily\parskip\z@
  \null\vskip\z@\@plus1fil
  {\raggedright\fontsize{34}{40}\bfseries#1\par}\vskip14pt
  {\raggedright\Large#2\par}\vskip6pt{\large#3\par}
  \vskip40pt\@plus.6fil}
\def\rs@coverline#1#2#3#4{\noindent\parbox[t]{.5\textwidth}{\raggedright#1\strut}%
  \parbox[t]{.18\textwidth}{\raggedleft#2\strut}\hfill\parbox[t]{.2\textwidth}{\raggedleft#3\strut}%
  \parbox[t]{.1\textwidth}{\raggedleft#4\strut}\par}
\newcommand\coverhead[4]{{\small\bfseries\rs@coverline{#1}{#2}{#3}{#4}}\vskip3pt\hrule\vskip7pt}
% Letter, colour, title, time, memory.
\newcommand\coverrow[5]{{\large\rs@coverline{\hangindent3em\makebox[3em][l]{\rs@badge{#2}\bfseries#1}#3}{#4}{#5}%
  {\@nameuse{rs@page#1}}}\vskip7pt}
\newcommand\coverend{\hrule\vskip\z@\@plus1.6fil\null\pagestyle{booklet}}
\newcommand\rs@startsat[2]{\global\@namedef{rs@page#1}{#2}}
% Letter, and what the foot of its pages says.
\newcommand\bookletproblem[2]{\clearpage
  \iftwosided\ifodd\c@page\else\gdef\rs@problem{}\null\clearpage\fi\fi
  \@ifundefined{rs@page#1}{\typeout{Rerun to get the cover's page numbers.}}{}%
  \immediate\write\@auxout{\string\rs@startsat{#1}{\thepage}}%
  \gdef\rs@problem{#2}\includepdf[pages=-,pagecommand={}]{problem#1.pdf}}
\def\rs@problem{}
