"""English words that say who somebody is. All are in lower case."""

from typing import Literal

Gender = Literal["woman", "man"]


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


def _by_gender(women: str, men: str) -> dict[str, Gender]:
    found: dict[str, Gender] = dict.fromkeys(women.split(), "woman")
    return found | dict.fromkeys(men.split(), "man")


GENDERED_TITLES = _by_gender(
    "mrs ms miss madam madame mme mlle dame lady señora señorita sra frau signora aunt auntie",
    "mr mister sir lord monsieur señor herr signor uncle",
)
TITLES = GENDERED_TITLES.keys() | word_set(
    """dr doctor prof professor capt captain sgt sergeant lt lieutenant col colonel gen general
    major private corporal admiral commander det detective inspector officer agent sheriff deputy
    judge nurse rev reverend pastor rabbi father sister brother senator president mayor coach king
    queen prince princess chief st jr sr"""
)
GENDERED_NOUNS = GENDERED_TITLES | _by_gender(
    """female woman girl gal lass queen princess empress duchess countess baroness mother mum mom
    mommy mummy mama mamma ma grandma grandmother granny nana sister daughter granddaughter niece
    wife widow bride bridesmaid fiancée fiancee girlfriend waitress stewardess actress hostess
    heiress mistress maid barmaid landlady housewife nun witch ballerina nanny matron midwife
    schoolgirl showgirl cowgirl businesswoman policewoman saleswoman anchorwoman stepmother goddess
    postwoman fisherwoman firewoman
    seamstress governess mujer madre hija chica niña femme fille mère mutter tochter mädchen
    ragazza moglie mulher mãe menina""",
    """male man boy guy lad dude fellow gentleman bloke king prince emperor duke baron father dad
    daddy papa pa grandpa grandfather granddad brother son grandson nephew husband widower groom
    fiancé fiance boyfriend waiter barman landlord butler monk priest wizard schoolboy cowboy
    busboy bellboy paperboy businessman policeman patrolman salesman fisherman fireman doorman
    postman mailman milkman foreman gunman henchman watchman cameraman anchorman stepfather
    hombre padre hijo chico niño homme garçon père mann vater sohn junge uomo ragazzo homem
    menino""",
)
# With the age that each suggests.
AGED_NOUNS = {"baby": 1, "infant": 1, "newborn": 1, "toddler": 2, "child": 9, "kid": 10, "boy": 10}
AGED_NOUNS |= {"schoolboy": 11, "schoolgirl": 11, "teen": 16, "teenager": 16, "teenage": 16}
AGED_NOUNS |= dict.fromkeys(word_set("old elderly grandma grandmother granny grandpa"), 72)
AGED_NOUNS |= {"grandfather": 72, "middle-aged": 50}
PERSON_NOUNS = (
    GENDERED_NOUNS.keys()
    | (TITLES - word_set("dr prof capt sgt lt col gen det rev st jr sr major private"))
    | word_set(
        """baby infant newborn toddler child kid teen teenager youth person stranger friend
        neighbor neighbour passerby pedestrian passenger customer guest patron visitor tourist
        student pupil teacher patient surgeon paramedic medic orderly cop guard soldier sentry
        trooper sailor pilot driver cabbie chauffeur conductor porter clerk cashier teller
        receptionist secretary assistant manager boss owner worker janitor mechanic farmer baker
        butcher cook chef bartender barista server vendor shopkeeper attendant servant courier
        messenger reporter journalist photographer anchor announcer host emcee singer dancer
        musician clown giant lawyer attorney prosecutor bailiff juror witness prisoner inmate thief
        robber thug killer assassin sniper hunter scientist technician engineer operator leader
        preacher minister librarian banker beggar drunk jogger cyclist rider knight pirate
        astronaut deckhand bouncer bodyguard colleague coworker roommate cousin twin"""
    )
)
# Before a name, they make it the same person at another age.
AGE_PREFIXES = word_set("young younger old older little adult teen teenage grown-up baby elderly")
APPEARANCE = word_set(
    """tall short small tiny petite big huge large thin skinny slim slender lean lanky wiry gaunt
    frail fat heavy heavyset stout plump chubby stocky burly muscular athletic broad pale tanned
    handsome pretty beautiful gorgeous plain rugged weathered wrinkled freckled freckles scar
    scarred tattoo tattoos tattooed bald balding hair haired headed redhead redheaded blond blonde
    brunette grey gray greying graying curly curls braids ponytail beard bearded moustache mustache
    stubble unshaven glasses spectacles sunglasses eyepatch hat cap helmet scarf coat raincoat
    overcoat jacket suit tie dress gown skirt shirt sweater cardigan hoodie jeans overalls apron
    uniform robe pajamas pyjamas boots wears wearing dressed young old elderly aged teenage
    pregnant elegant scruffy dishevelled disheveled"""
)
BODY_PARTS = word_set(
    """face eyes eye head hair hand hands finger fingers fist arm arms shoulder shoulders back chest
    neck throat mouth lips teeth jaw nose ear ears cheek cheeks chin brow forehead leg legs knee
    knees lap foot feet wrist body stomach side smile gaze expression breath look reaction"""
)
# Only names that are seldom given to both. They count for less than what a script says.
FIRST_NAMES = _by_gender(
    """abby abigail ada agnes aisha alice alicia alison allison amanda amelia amy ana angela angie
    anita ann anna anne annie audrey ava barbara beatrice becky bella beth betty bonnie brenda
    bridget camille carla carmen carol caroline carrie catherine cathy charlotte chloe christina
    christine cindy claire clara claudia connie cynthia daisy deborah debbie denise diana diane
    donna dora doris dorothy edith edna elaine eleanor elena eliza elizabeth ella ellen ellie elsa
    emily emma erica erin esther eva eve evelyn fatima fiona flora frances gina gloria grace greta
    gwen hannah harriet heather heidi helen helena holly ida ines ingrid irene iris isabel isabella
    jane janet janice jasmine jennifer jenny jessica jill joan joanna josephine joyce judith judy
    julia julie juliet karen kate katherine kathy katie laura lauren leah lena lila lillian lily
    linda lisa liz lois lola louise lucia lucy lydia mabel madeline maggie mara margaret maria
    marie marilyn martha mary maya megan melanie melissa mia michelle mildred miranda miriam molly
    monica nadia nancy naomi natalie natasha nicole nina nora olga olivia pam pamela patricia paula
    peggy penny phoebe priya rachel rebecca rita rosa rose ruby ruth sally samantha sandra sara
    sarah sharon sheila shirley sofia sonia sophia sophie stella stephanie sue susan susie sylvia
    tanya teresa tess theresa tina valerie vanessa vera veronica victoria violet virginia vivian
    wendy yvonne zoe
    adele agatha alma amber amira annette antonia astrid bernice beverly bianca blanche brooke
    caitlin candace carlotta cassie cecilia celia clementine colleen cora courtney crystal darlene
    delia dolores eileen elise eloise elsie emilia esme ethel francesca freya gabriela gail
    georgia gertrude gladys hazel hilda imogen ivy jacqueline jeanne jenna joanne josie juanita
    kathleen kayla kirsten kristen leila lorraine lucille luna lynn maeve marcia margot marge
    marianne marion marjorie marlene marta matilda maureen melinda meredith millie mimi mina mona
    muriel myra nell norma patty pearl penelope rhoda roberta rosie roxanne sabrina selma simone
    siobhan sophy suzanne tara thelma tiffany ursula viola wanda wilma yasmin""",
    """aaron adam ahmed alan albert alexander alfred amos andrew andy anthony antonio arnold arthur
    barry ben benjamin bernard bill billy bob bobby brad brandon brian bruce carl carlos charles
    christopher chuck colin craig dan daniel danny dave david dennis derek diego don donald doug
    douglas earl ed eddie edgar edward eric ernest ethan eugene felix frank fred gary george gerald
    gordon greg gus hank hans harold harry hector henry howard hugh hugo ian isaac ivan jack jacob
    jake james jason jeff jeremy jerry jim jimmy joe joel joey john johnny jon jonathan jorge jose
    joseph josh joshua juan justin karl keith ken kenneth kevin kurt kyle larry leo leon leonard
    lewis liam louis lucas luis luke marco marcus mario mark martin marty matt matthew michael
    miguel mike mohammed nathan ned neil nicholas nick noah norman oliver omar oscar otto owen pablo
    patrick paul pedro pete peter phil philip pierre ralph ray raymond richard rick ricky rob
    robert roger ron ronald roy russell ryan samuel scott sean simon stan stanley stephen steve
    steven ted theo thomas tim timothy todd tom tommy tony travis trevor victor vincent walt walter
    warren wayne will william zach
    abe abraham adrian al alec alfie alvin andre angus archie barney bart benny bert boris brett
    bruno bud caleb calvin cecil chad chester clarence clark claude cliff clint clive clyde colm
    conrad curtis cyrus damian darren dean declan derrick desmond dexter dick dominic duncan dwayne
    dwight edmund edwin eli elliot elmer emmett enzo ernie evan finn floyd francis franklin freddie
    gabriel gavin geoffrey gilbert glenn graham grant hal harvey herb herbert herman homer horace
    irving jamal jared jasper jerome julian julius lance lawrence lenny leroy lester lionel lloyd
    luther malcolm manny manuel marvin maurice melvin mickey miles milo milton mitch murray nate
    nelson nigel otis percy rafael randall randy reggie rex roland rudy rufus rupert sebastian
    seth shane sid spencer stuart teddy toby tyler vernon vince virgil wade wally wilbur willie""",
)
